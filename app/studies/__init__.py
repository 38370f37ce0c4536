"""The study format, the paradigms, and the plans built from them."""
