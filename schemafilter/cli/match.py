from __future__ import annotations

import json
import shutil
from dataclasses import asdict
from typing import Any

import click

from schemafilter.cli.options import with_plugins


@click.command("match")
@click.argument("first", metavar="WRAPPER|TREE")
@click.argument("second", metavar="WRAPPER|TREE")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@with_plugins
def command(first: str, second: str, as_json: bool, **options: Any) -> None:
    """Say which fields of two schemas correspond.

    Fields, and groups of fields, are paired one to one by their values and names. Those without a
    counterpart are listed alone.

    \b
    Examples:
      schemafilter match shop.json library.json
      schemafilter match shop.json tree.json --json
    """
    from schemafilter.api.match import match

    matching = match(first, second, **options)
    if as_json:
        click.echo(json.dumps(asdict(matching), indent=1, ensure_ascii=False))
    else:
        click.echo(matching.draw(shutil.get_terminal_size((100, 24)).columns))
