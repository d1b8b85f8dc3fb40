"""The windows, one subject to a module."""
