"""The render, loader and updater threads."""
