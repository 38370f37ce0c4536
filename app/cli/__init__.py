"""The `causelab` command. Each module here is one subcommand, and exports it as `command`.

The modules import the rest of Causelab inside their functions, so that `--help` is instant.
"""

import atexit
import gc
import importlib
import pkgutil
from typing import Any

import click

from causelab.app.errors import Refusal


class Commands(click.Group):
    """Loads a subcommand when it is called, and prints refusals without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [m.name.rstrip("_") for m in pkgutil.iter_modules(__path__) if m.name[0] != "_"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = importlib.import_module(f"{__name__}.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except Exception as error:
            from causelab.app.store.database import Unavailable, unusable

            if isinstance(error, Unavailable):
                raise click.ClickException(str(unusable(error))) from None
            raise


@click.group(cls=Commands)
@click.version_option(package_name="causelab")
def main() -> None:
    """Run causal-reasoning experiments and score them against the models."""
    # Otherwise Python spends a tenth of a second on garbage as it starts, and again as it ends.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
