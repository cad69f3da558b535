"""The chance of each decision, for normal classes in two or more variables."""
