"""Equations and inequalities, which state a boundary, a region or a comparison."""
