"""Picture, sound and keys."""
