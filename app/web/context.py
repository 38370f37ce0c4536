"""What every view works with."""

from flask import current_app

from causelab.app.settings import Settings
from causelab.app.store.database import Database


def database() -> Database:
    """The app's database."""
    found: Database = current_app.extensions["database"]
    return found


def settings() -> Settings:
    """The app's settings."""
    found: Settings = current_app.extensions["settings"]
    return found
