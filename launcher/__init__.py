"""The `highball` command."""
