"""Describing a railway in code, and writing it as MSTS files."""
