class InputError(Exception):
    """Something the user gave us cannot be used. The message is one line that names the cause."""


class Unreadable(Exception):
    """A typed answer has no clear meaning. It is listed for review, never marked wrong."""


class Undefined(ArithmeticError):
    """A formula has no finite value here: a pole, an overflow, or the root of a negative number."""
