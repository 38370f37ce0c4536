"""Fixtures for the product itself."""
