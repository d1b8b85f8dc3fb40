"""Runs one activity: a Simulator, and a Viewer around it."""
