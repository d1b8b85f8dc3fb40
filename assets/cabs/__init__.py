"""The cabs of the built-in engines."""
