"""Made-up machines, each a problem in parts. A seed gives the same one in every release."""
