"""Exact values: their one tidy form, their matrices and their signs."""
