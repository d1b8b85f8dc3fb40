"""The overhead line: where it is fixed, what holds it up, and how that is drawn."""
