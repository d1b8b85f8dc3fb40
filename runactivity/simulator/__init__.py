"""The railway: commands in, snapshots out, on a fixed tick."""
