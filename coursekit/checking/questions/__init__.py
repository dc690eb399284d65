"""The kinds of question, one to a file."""
