"""Tiles of terrain, shapes and track, merged for drawing."""
