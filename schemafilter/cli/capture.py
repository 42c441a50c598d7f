from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.options import with_plugins


@click.command("capture")
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder to save them in.")
@click.option("--wait-for", metavar="SELECTOR", help="Wait until this CSS selector matches.")
@click.option("--scroll", is_flag=True, help="Scroll down until the page stops growing.")
@click.option(
    "--follow-next",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Also save up to N next pages of each list.",
)
@click.option(
    "--delay",
    type=float,
    default=1.0,
    metavar="SECONDS",
    help="The pause between two pages of a site. Default: 1.",
)
@click.option(
    "--timeout",
    type=float,
    default=30.0,
    metavar="SECONDS",
    help="How long to wait for a page. Default: 30.",
)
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
