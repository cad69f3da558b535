"""Words in the characters of each format."""
