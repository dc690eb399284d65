"""Run a student's notebook in a process of its own, within limits."""
