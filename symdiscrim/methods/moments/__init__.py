"""Class sizes, priors, means, scatter and inverses: what every rule is built from."""
