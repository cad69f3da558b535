"""Working for error rates in two or more variables, and for bounds on them."""
