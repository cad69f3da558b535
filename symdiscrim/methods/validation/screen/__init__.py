"""Deciding many rows at once in floating point, where rounding cannot change the decision."""
