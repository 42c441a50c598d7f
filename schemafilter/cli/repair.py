from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.limits import with_limits
from schemafilter.cli.options import (
    example_option,
    model_option,
    name_value_pairs,
    pass_names,
    with_plugins,
)


@click.command("repair")
@click.argument("pages", nargs=-1, required=True)
@click.option("-w", "--wrapper", required=True, metavar="FILE", help="The old wrapper.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The wrapper to write.")
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="OLD=NEW",
    callback=name_value_pairs,
    help="Say which field of the changed pages an old field is.",
)
@example_option
@click.option("--region", type=click.IntRange(1), metavar="N", help="Take the Nth best list.")
@click.option("--accept", is_flag=True, help="Also expect values like those on these pages.")
@click.option("--overwrite", is_flag=True, help="Let -o replace the old wrapper.")
@click.option(
    "--visual",
    type=click.Choice(["auto", "on", "off"]),
    help="Use a browser's boxes. Default: as the old wrapper did.",
)
@click.option(
    "--passes",
    metavar="NAME,...|none",
    callback=pass_names,
    help="The passes to run. Default: the old wrapper's.",
)
@click.option("--extractor", metavar="NAME", help="Default: the old wrapper's.")
@click.option(
    "--records",
    type=click.Choice(["auto", "list", "page"]),
    default="auto",
    help="Records are the items of a list, or whole pages. auto: as in the old wrapper.",
)
@model_option
@with_limits
@with_plugins
def command(**options: Any) -> None:
    """Mend a wrapper after its site has changed.

    The fields keep their names and order. It lists where each went, and exits 1 if one could
    not be placed.

    \b
    Examples:
      schemafilter repair new-pages/ -w shop.json -o shop-2.json
      schemafilter repair new-pages/ -w shop.json -o shop-2.json --field price=cost
    """
    from schemafilter.api.repair import repair

    result = repair(**options)
    click.echo(result)
    if result.unplaced:
        raise SystemExit(1)
