"""The track graph, positions on it and paths through it."""
