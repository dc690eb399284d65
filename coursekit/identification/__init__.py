"""Find a model's parameters from measurements."""
