"""Decide whether an answer equals its reference."""
