"""``schemafilter evaluate``."""

from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.options import model_option, with_plugins
from schemafilter.values.controls import without_controls


@click.command("evaluate")
@click.argument("sites", nargs=-1, required=True)
@model_option
@with_plugins
def command(**options: Any) -> None:
    """Print the cell F1 by name of a model on sites with known records.

    SITES are as for train. Each is extracted with no options.

    \b
    Examples:
      schemafilter evaluate fixtures/sites
      schemafilter evaluate held-out/ --model ours.npz
    """
    from schemafilter.api.evaluate import evaluate

    click.echo(without_controls(str(evaluate(**options))))
