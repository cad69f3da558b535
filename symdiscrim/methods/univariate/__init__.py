"""Functions of one variable: their signs, their integrals, and the densities made of them."""
