"""Turn the workbook and its models into other things: stored notebooks, and programs."""
