"""What the menu shows of a route or a train before it is driven. It runs as a child process of the menu."""
