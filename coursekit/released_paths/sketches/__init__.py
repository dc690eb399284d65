"""Now `coursekit.course`."""
