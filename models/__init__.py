"""The cognitive models, as pure functions."""
