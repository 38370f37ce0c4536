"""What a run's answers say, and how many people it would take to say it."""
