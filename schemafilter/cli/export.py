from __future__ import annotations

import click


@click.command("export")
@click.argument("wrapper")
@click.option(
    "--to",
    required=True,
    type=click.Choice(["parsel", "frostwork", "css", "xpath", "jsonschema"]),
    help="A Python module, selectors as JSON, or the schema of a record.",
)
@click.option("-o", "--output", metavar="FILE", help="Default: standard output.")
def command(wrapper: str, to: str, output: str | None) -> None:
    """Take a wrapper into other tools.

    What the export does not express is listed on standard error.

    \b
    Examples:
      schemafilter export shop.json --to parsel -o shop.py
      schemafilter export shop.json --to css
      schemafilter export shop.json --to jsonschema -o shop.schema.json
    """
    from schemafilter.api.export import export

    text = export(wrapper, to=to, output=output)
    if output is None:
        click.echo(text.encode("utf-8", "backslashreplace"), nl=False)
