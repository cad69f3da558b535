"""From weighted densities to decisions: scores, boundaries, regions and posteriors."""
