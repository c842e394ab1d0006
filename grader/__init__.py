"""Answer keys, typed answers and marking. Imports nothing else from qbank."""
