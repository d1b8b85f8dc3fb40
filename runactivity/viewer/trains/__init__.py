"""Drawing trains."""
