"""Stepwise selection of variables by Wilks' Λ."""
