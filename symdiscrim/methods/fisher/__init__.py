"""Fisher's direction, by the correlation ratio and by a Lagrange multiplier."""
