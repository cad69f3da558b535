"""Reading what people write: notation, problem files and tables."""
