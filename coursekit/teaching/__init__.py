"""A lecturer's tools: homework for a class, and the book and the slides."""
