"""From values to written working: numerals, formulas, steps and the document tree."""
