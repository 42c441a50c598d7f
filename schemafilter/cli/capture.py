from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.options import fetching_options, with_plugins


@click.command("capture")
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder to save them in.")
@click.option("--scroll", is_flag=True, help="Scroll and load more until the page stops growing.")
@click.option(
    "--follow-next",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Also save up to N next pages of each list.",
)
@fetching_options
@with_plugins
def command(**options: Any) -> None:
    """Save live pages after their scripts have run.

    It needs Chromium, and obeys robots.txt.

    \b
    Examples:
      schemafilter capture https://shop.example/books -o pages --follow-next 4
      schemafilter capture https://shop.example/feed -o pages --scroll --wait-for .card
    """
    from schemafilter.api.capture import capture

    if capture(**options).failures:
        raise SystemExit(1)
