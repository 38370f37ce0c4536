"""Printing for people by default, and JSON alone with `--json`."""

import json
from collections.abc import Sequence

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def show(as_json: bool, data: object, text: str) -> None:
    """Print `data` as JSON, or `text` for people."""
    click.echo(json.dumps(data, allow_nan=False) if as_json else text)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Lay rows out in aligned columns."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
