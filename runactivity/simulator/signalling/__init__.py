"""Signals, their scripts, and the interlocking that keeps trains apart."""
