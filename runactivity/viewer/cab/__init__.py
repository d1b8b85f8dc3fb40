"""The cab: its pictures, instruments and levers."""
