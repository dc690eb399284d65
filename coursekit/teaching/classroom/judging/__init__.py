"""From a handed-in notebook to a verdict on each question."""
