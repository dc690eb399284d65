"""From what a student typed to mathematics."""
