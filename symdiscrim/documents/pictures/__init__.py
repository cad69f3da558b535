"""Plots as vector drawings: laid out once, then written as TikZ, SVG or Typst."""
