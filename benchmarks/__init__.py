"""Speed, measured side by side with the usual ways. Run `python -m benchmarks`."""
