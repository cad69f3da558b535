"""Neyman-Pearson and minimax: likelihood-ratio rules whose level is set by their errors."""
