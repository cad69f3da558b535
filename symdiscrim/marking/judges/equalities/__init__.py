"""Chains of equalities, which give a name a value."""
