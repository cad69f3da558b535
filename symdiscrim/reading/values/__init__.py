"""The numbers, formulas and matrices of a problem: their exact values, sizes and signs."""
