"""Every word that the player shows besides the study's own, so that a study can reword them."""

from causelab.app.studies.declared import Declared


class Messages(Declared):
    """Buttons and messages."""

    next: str = "Continue"
