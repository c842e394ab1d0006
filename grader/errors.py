class InputError(Exception):
    """Something the user gave us cannot be used. The message is one line that names the cause."""
