"""Working that leads from the textbook's coefficients to those that a program prints."""
