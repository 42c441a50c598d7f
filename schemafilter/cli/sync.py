"""``schemafilter sync``."""

from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.limits import with_limits
from schemafilter.cli.options import example_option, learning_options, report_option, with_plugins


@click.command("sync")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder to write.")
@click.option(
    "--reference",
    multiple=True,
    metavar="SOURCE",
    help="Trusted records, or an earlier sync's folder. It lends its column names.",
)
@click.option("--rules", metavar="FILE", help="A TOML file of label and value patterns.")
@click.option(
    "--match",
    multiple=True,
    metavar="SOURCE.FIELD=COLUMN",
    help="Put a field, as the account names it, in this column.",
)
@click.option(
    "--shared-only",
    is_flag=True,
    help="Leave out the columns of a single source; with a reference, keep just its columns.",
)
@click.option("--typed", is_flag=True, help="Numbers, prices and dates instead of text.")
@click.option("--matcher", metavar="NAME", help="turbo (the default), clusmatch or progmatch.")
@click.option("--field-model", metavar="NAME", help="Default: hmm.")
@click.option(
    "--search",
    type=click.Choice(["columns", "records"]),
    default="columns",
    help="How boundaries move: by the evidence of whole columns, or by the paper's own search.",
)
@click.option("--rounds", type=click.IntRange(0), metavar="N", help="At most N; 0 only matches.")
@example_option
@learning_options
@with_limits
@report_option
@with_plugins
def command(sources: tuple[str, ...], **options: Any) -> None:
    """Make one table of several sites or record files.

    The sources correct each other: what one has glued together is split, and what one has broken
    is merged. A SOURCE is a folder of pages or a file of records.

    \b
    Examples:
      schemafilter sync shop-a/ shop-b/ old-export.csv -o books/
      schemafilter sync shop-c/ --reference books/ --rules books.toml -o more-books/
    """
    from schemafilter.api.sync import sync

    if sync(sources, keep_rows=False, **options).problems:
        raise SystemExit(1)
