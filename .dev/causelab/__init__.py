"""Causal-reasoning experiments in the browser, scored live against Bayesian models."""
