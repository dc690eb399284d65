"""Drawings that the lessons use beside the catalogue's, one file a lesson."""
