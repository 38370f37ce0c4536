"""A researcher's own studies: what is said of a file, and its saved versions."""
