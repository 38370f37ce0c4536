"""Printing for people by default, and JSON alone with `--json`."""

import json

import click

from causelab.app.plumbing.text_table import table as table

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def warn(text: str) -> None:
    """Print any text on standard error, where it leaves JSON alone."""
    if text:
        click.echo(f"Warning: {text}", err=True)


def show(as_json: bool, data: object, text: str) -> None:
    """Print `data` as JSON, or `text` for people."""
    click.echo(json.dumps(data, allow_nan=False) if as_json else text)
