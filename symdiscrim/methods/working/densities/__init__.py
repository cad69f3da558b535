"""Working for rules that compare densities: their ratio, their regions and their errors."""
