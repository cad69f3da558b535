"""Canonical analysis: the axes that separate any number of classes best."""
