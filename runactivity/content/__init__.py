"""Installs, and finding what their files name."""
