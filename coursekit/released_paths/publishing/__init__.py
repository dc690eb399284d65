"""Now `coursekit.teaching.publishing`."""
