"""Causal learning from events in continuous time: the chain model and its rivals.

>>> episode = Episode({"lure": [2, 32, 62]}, effects=[3, 22, 33, 63], end=90)
>>> support([episode])["lure"] > support([episode], model="rate")["lure"] > 0
True
"""

from causelab.models.events.chain import MAX_OBJECTS, Posterior, infer
from causelab.models.events.episodes import BACKGROUND, Episode
from causelab.models.events.priors import Priors, RivalSettings
from causelab.models.events.quadrature import Unresolved
from causelab.models.events.rivals import MODELS, Evidence, support
from causelab.models.events.simulation import World, draw_world, simulate

__all__ = [
    "BACKGROUND",
    "MAX_OBJECTS",
    "MODELS",
    "Episode",
    "Evidence",
    "Posterior",
    "Priors",
    "RivalSettings",
    "Unresolved",
    "World",
    "draw_world",
    "infer",
    "simulate",
    "support",
]
