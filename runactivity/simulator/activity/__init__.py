"""What the player is asked to do, and how it went."""
