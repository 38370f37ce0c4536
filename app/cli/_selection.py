"""The options that choose whose data a command covers."""

import click

source_option = click.option(
    "--source",
    type=click.Choice(["live", "imported", "simulated", "preview"]),
    help="Whose data to use. By default, the first of these that has any.",
)
run_option = click.option(
    "--run", "slug", help="The run's link name. By default, the newest that has people."
)
