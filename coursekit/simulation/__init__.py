"""Integrate a model's equations, once or for many parameter values."""
