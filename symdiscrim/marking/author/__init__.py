"""What one script has established so far: its names, values, roundings and mistakes."""
