"""An assignment, and the handout through which students meet it."""
