"""The dashboard."""

from flask import Flask


def install(app: Flask) -> None:
    """Add the dashboard's pages, all closed without a sign-in."""
