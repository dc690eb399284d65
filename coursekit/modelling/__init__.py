"""Describe a mechanism, and derive its equations by Newton, by reflection and by Lagrange."""
