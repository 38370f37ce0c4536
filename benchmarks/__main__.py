"""Measures Causelab beside its peers. docs/benchmarks.md gives each part's method."""

import importlib
import signal
import time
import traceback

import click

from benchmarks.figures import HEADER, Row, machine
from benchmarks.rig import Rig
from benchmarks.scratch import cache_bytecode

PARTS = (
    "throughput",
    "export",
    "growth",
    "dashboard",
    "timing",
    "bytes",
    "models",
    "commands",
    "forms",
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--quick", is_flag=True, help="Use small sizes, to try it. Nothing is judged.")
def main(parts: tuple[str, ...], quick: bool) -> None:
    """Run the parts named, or all of them, and print a Markdown table."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Leave no server behind.
    click.echo(f"{machine()}\n\n{HEADER}")
    cache_bytecode()
    start, failed = time.monotonic(), []
    with Rig(quick) as rig:
        for part in parts or PARTS:
            click.echo(Row(f"**{part.capitalize()}**").markdown())
            try:
                for row in importlib.import_module(f"benchmarks.parts.{part}").measure(rig):
                    click.echo(row.markdown(judged=not quick))
            except Exception:
                traceback.print_exc()
                failed.append(part)
    click.echo(f"\nThe run took {(time.monotonic() - start) / 60:.1f} minutes.")
    if failed:
        raise click.ClickException(f"These parts did not finish: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
