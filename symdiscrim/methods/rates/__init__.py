"""The chance of each decision, the error rates made of them, and their bounds."""
