"""``schemafilter learn``."""

from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.limits import with_limits
from schemafilter.cli.options import example_option, learning_options, report_option, with_plugins


@click.command("learn")
@click.argument("pages", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="WRAPPER",
    help="The wrapper to write. DIR/ gets one for each template.",
)
@learning_options
@example_option
@click.option("--reference", multiple=True, metavar="SOURCE", help="Take this table's columns.")
@click.option("--rules", metavar="FILE", help="Cut and name fields by these rules.")
@click.option("--tree", metavar="FILE", help="Also write the schema tree.")
@with_limits
@report_option
@with_plugins
def command(pages: tuple[str, ...], **options: Any) -> None:
    """Learn a wrapper from a few pages of one site.

    \b
    Examples:
      schemafilter learn pages/ -o shop.json
      schemafilter learn pages/ -o shop.json --example title=Walden --example 'price=$4.50'
    """
    from schemafilter.api.learn import learn_in_detail
    from schemafilter.learning.options import Choices

    site = learn_in_detail(pages, Choices.taken_from(options), **options)
    if site.problems:
        raise SystemExit(1)
