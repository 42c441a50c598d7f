from __future__ import annotations

import shutil
from typing import Any

import click

from schemafilter.cli.options import cleaning_options, report_option, with_plugins


@click.command("clean")
@click.argument("tree")
@click.option("-o", "--output", required=True, metavar="TREE", help="Write the cleaned tree here.")
@click.option("--wrapper", metavar="FILE", help="Also compile it into a wrapper that can extract.")
@cleaning_options
@report_option
@with_plugins
def command(tree: str, output: str, **options: Any) -> None:
    """Repair the schema tree of any extractor.

    Sets that mix several kinds of thing are split, and a kind that is spread over several types
    is merged. Prints the tree before and after, and the reason for each change.

    \b
    Examples:
      schemafilter clean tree.json -o cleaned.json
      schemafilter clean tree.json -o cleaned.json --wrapper shop.json
    """
    from schemafilter.api.clean import clean

    click.echo(clean(tree, output, **options).draw(shutil.get_terminal_size((100, 24)).columns))
