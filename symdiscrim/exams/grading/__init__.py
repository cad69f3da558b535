"""From the scripts of a class to its marks."""
