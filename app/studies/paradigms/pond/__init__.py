"""The pond: objects enter the water, explosions follow, and timing is the only evidence."""

from causelab.app.studies.paradigms._chain import ChainSettings
from causelab.app.studies.paradigms.base import Paradigm
from causelab.app.studies.paradigms.pond.parameters import Judgment, Pond
from causelab.app.studies.paradigms.pond.predictions import MODELS
from causelab.app.studies.paradigms.pond.stimulus import build

paradigm = Paradigm(
    summary="People throw lures or bread into a pond, and explosions follow after set delays.",
    parameters=Pond,
    settings=ChainSettings,
    about=Judgment,
    events={
        "enter": "A lure or bread touches the water. Its `object` is the thrower's spot.",
        "leave": "A lure is reeled in, or bread sinks.",
        "effect": "An explosion's first frame. It destroys whatever is in the water.",
    },
    build=build,
    models=MODELS,
)
