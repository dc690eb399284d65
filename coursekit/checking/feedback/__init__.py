"""Say why a wrong answer is wrong."""
