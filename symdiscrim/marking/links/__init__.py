"""One link between two sides: the search for a way in which it holds, or for the slip."""
