"""The one kind of error that is meant for people to read."""


class Refusal(Exception):
    """A request that cannot be met. The message names the cause and the mend."""

    status = 422


class NotFound(Refusal):
    """The thing asked for does not exist."""

    status = 404


class Conflict(Refusal):
    """The request contradicts what is already stored."""

    status = 409


class Gone(Refusal):
    """The participant withdrew, and nothing more can be stored for them."""

    status = 410

    def __init__(self) -> None:
        super().__init__("This participant has withdrawn, and their answers are erased.")


class TooMany(Refusal):
    """Too many attempts in too short a time."""

    status = 429
