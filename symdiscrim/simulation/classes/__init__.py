"""The classes as the givens describe them: moments, distributions and decision rules."""
