"""Exact, step-by-step discriminant analysis."""
