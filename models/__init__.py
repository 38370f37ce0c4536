"""The cognitive models, as pure functions that need only numpy and scipy.

- `causelab.models.events`: learning from events in continuous time, and the rival accounts
- `causelab.models.contingency`: Delta-P, causal power, chi-square and causal support
- `causelab.models.networks`: causal Bayesian networks
- `causelab.models.detector`: the blicket detector
- `causelab.models.cues`: two causes that are correlated
"""
