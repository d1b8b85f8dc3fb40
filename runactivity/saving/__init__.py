"""Saves: their file format, and what goes into and comes out of one."""
