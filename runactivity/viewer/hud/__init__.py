"""Text and panels over the picture."""
