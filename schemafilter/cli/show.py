from __future__ import annotations

import shutil

import click


@click.command("show")
@click.argument("schema", metavar="WRAPPER|TREE")
@click.option("--all-types", is_flag=True, help="Include a tree's constant text and wrappings.")
def command(schema: str, all_types: bool) -> None:
    """Draw a wrapper's fields or a tree's types.

    Each has its fill rate and sample values.

    \b
    Examples:
      schemafilter show shop.json
      schemafilter show tree.json --all-types
    """
    from schemafilter.api.show import show

    click.echo(show(schema, all_types=all_types).draw(shutil.get_terminal_size((100, 24)).columns))
