"""A Form in the notation of each format."""
