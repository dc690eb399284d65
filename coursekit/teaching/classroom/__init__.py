"""Homework for a class: set it, run what comes back, mark it, and fill in the gradebook."""
