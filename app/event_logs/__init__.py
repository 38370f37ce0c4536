"""A researcher's own logs of events, and what the models make of them."""
