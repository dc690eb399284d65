"""From verdicts to marks, with what people add by hand, and the pages that show them."""
