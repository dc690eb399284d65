"""What learning platforms give and take: zips of submissions, and gradebooks."""
