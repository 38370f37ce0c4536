"""Answers that were gathered on paper or elsewhere."""
