"""Scores, fits, tests and power: arrays in, results out."""
