"""New numbers for a problem, and what makes them fair."""
