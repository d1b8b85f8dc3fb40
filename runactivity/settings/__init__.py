"""The user's settings and key bindings."""
