"""Floating-point tools that know nothing of classes or answers."""
