"""Follow a derivation line by line."""
