"""What a study file says about a pond trial."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from causelab.app.studies.declared import Declared, Id

LONGEST_SCENE = 1200
MOST_EVENTS = 500
LURES = (
    "red fish",
    "yellow star",
    "purple diamond",
    "white ring",
    "orange triangle",
    "black square",
    "pink heart",
    "green cross",
    "blue moon",
    "brown bell",
)

Seconds = Annotated[float, Field(ge=0, le=LONGEST_SCENE)]
Count = Annotated[int, Field(ge=0, le=50)]


class Person(Declared):
    """Someone on the bank, and the object that they throw in."""

    name: Id
    """Names them and their object in events, questions and the data. The browser never gets it.
    In wording, `{NAME.name}` gives the object's English name, such as `red fish` or `bread`."""
    kind: Literal["fisher", "feeder"] = "fisher"
    """A fisher casts a lure, and a duck feeder throws bread."""
    spot: Literal["near-left", "near-middle", "near-right", "far-left", "far-right"]
    """Where they stand, one person to a spot. The cloud hides the far spots."""
    look: int | None = Field(None, ge=1, le=len(LURES))
    """Their clothes and lure, from 1 to 10; by default, their place in the list of people."""
    arrives: Seconds | None = None
    """When they start a 2 s walk in, in seconds from 0 to 1,200; by default they are there."""


class Listed(Declared):
    """An event at a set time. Give it one of `time`, `after` and `before`."""

    kind: Literal["enter", "leave", "effect"]
    """An object touches the water, an object is taken out, or there is an explosion, which
    destroys whatever is in the water. The models take no notice of a `leave`."""
    who: Id | None = None
    """For `enter` and `leave`, the name of the person whose object it is."""
    time: Seconds | None = None
    """Seconds from the scene's start, from 0 to 1,200."""
    after: Seconds | None = None
    """Seconds after the event listed just above it, from 0 to 1,200."""
    before: Seconds | None = None
    """Seconds before the nearest `effect` listed above it, from 0 to 1,200."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if [self.time, self.after, self.before].count(None) != 2:
            raise ValueError("give it exactly one of `time`, `after` and `before`")
        if (self.who is None) != (self.kind == "effect"):
            raise ValueError("give `who` to every enter and leave, and to no effect")
        return self


class Explosions(Declared):
    """Explosions of one sort. Only strays enter between one of these and its own entries."""

    count: Count = 1
    """How many there are in a round, from 0 to 50."""
    delays: dict[Id, Seconds | Literal["long"]] = Field({}, max_length=5)
    """Whose objects enter before each, and by how many seconds, from 0 to 1,200. `long` is a
    share of the `time_in_water` that the person's other entries leave over. Shares vary at random,
    by less than a factor of two, so that they do not look like one more steady delay."""

    @model_validator(mode="after")
    def _has_a_known_length(self) -> Self:
        if "long" in self.delays.values() and len(self.delays) > 1:
            raise ValueError("a `long` delay must be its explosion's only one; give it in seconds")
        return self


class Shuffled(Declared):
    """A round of explosions in random order, with random pauses of at least 2 s. The last
    explosion comes 2 s before the round's end."""

    start: Seconds = 0
    """When it starts, in seconds from 0 to 1,200. No listed event may fall within it."""
    seconds: float = Field(ge=4, le=LONGEST_SCENE)
    """How long it lasts, in seconds from 4 to 1,200."""
    explosions: list[Explosions] = Field(min_length=1, max_length=10)
    """Up to 10 sorts of explosion."""
    time_in_water: Seconds | None = None
    """For a person with `long` delays, the seconds that their object spends in the water in a
    round, from 0 to 1,200."""
    strays: dict[Id, Count] = Field({}, max_length=5)
    """People who throw at times independent of every explosion, and how often in a round, from 0
    to 50."""
    repeat: bool = False
    """Whether new rounds follow until the scene's `duration` cuts them off. All rounds together
    may have up to 500 entries and explosions."""


class NowButton(Declared):
    """A game in which the participant presses "now" just before each explosion."""

    predictions: int = Field(10, ge=1, le=200)
    """The scene ends after this many counted presses, one an explosion, from 1 to 200."""
    not_before: Seconds = 0
    """The scene lasts at least this many seconds, from 0 to 1,200."""
    window: float = Field(5, gt=0, le=60)
    """A press wins 100 points at the explosion and none this many seconds early, up to 60."""


class Pond(Declared):
    """A scene at the pond. Its events are those listed and those of the shuffled rounds."""

    people: list[Person] = Field([], max_length=5)
    """Up to 5 people."""
    shuffle_looks: bool = True
    """Whether each participant gets their own matching of numbers to looks, the same in all their
    trials. Otherwise looks 1 to 10 are a red fish, yellow star, purple diamond, white ring, orange
    triangle, black square, pink heart, green cross, blue moon and brown bell."""
    cloud: Seconds | Literal["always", "never"] = "never"
    """Whether a cloud hides the far half, or when it starts to slide over it, which takes 1.5 s,
    in seconds from 0 to 1,200."""
    diver: bool = False
    """Whether a diver circles in the pond."""
    planes: bool = False
    """Whether planes fly over."""
    stopwatch: bool = False
    """Whether a stopwatch runs from each entry to the next explosion."""
    events: list[Listed] = Field([], max_length=MOST_EVENTS)
    """Up to 500 events at set times. An object still in the water is taken out in time for its
    next entry."""
    shuffled: Shuffled | None = None
    """Events at times drawn for each participant."""
    duration: float | None = Field(None, gt=0, le=LONGEST_SCENE)
    """How long the scene lasts, in seconds up to 1,200; by default, until 2 s after its last event.
    Set it wherever a trial's length could hint at the answer."""
    game: NowButton | None = None
    """Adds the "now" button, which may end the scene before its `duration`."""
    demonstration: bool = False
    """Whether the wording says that these objects set off the explosions. In trials that are
    `given` this one, the models then take its delays as examples of a caused delay."""
    description: str = Field(
        "People at a pond throw things into it, and now and then the water explodes.",
        max_length=500,
    )
    """What the scene shows, for people who cannot see it, in up to 500 characters."""

    __hash__ = object.__hash__  # So that a scene with no chance in it is worked out once.


class Judgment(Declared):
    """What a question asks about one person's object."""

    who: Id
    """The person's name, or `background` for any cause that is never seen to enter."""
    judgment: Literal["support", "attribution"] = "support"
    """Whether the object is explosive, or whether it set off the trial's last explosion. Only the
    chain model makes attributions."""
    pairings: int | None = Field(None, ge=1, le=500)
    """Judges the trial only as far as this many explosions with the object in the water, from 1
    to 500; by default, all of it."""
