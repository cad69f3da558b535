"""One writer of whole documents for each format."""
