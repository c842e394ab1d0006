"""Turn a drawing function into pixels. Importing any of this imports matplotlib."""
