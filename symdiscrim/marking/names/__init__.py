"""What the author's names stand for."""
