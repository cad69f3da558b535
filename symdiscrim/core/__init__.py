"""Written mathematics, exact values, the problem, and the sheet that joins them."""
