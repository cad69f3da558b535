"""Random problems, and answers to them that owe nothing to the product."""
