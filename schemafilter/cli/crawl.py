from __future__ import annotations

import json
import sys
from typing import Any

import click

from schemafilter.cli.limits import with_limits
from schemafilter.cli.options import (
    example_option,
    fetching_options,
    learning_options,
    with_plugins,
)


@click.command("crawl")
@click.argument("url")
@click.option("-o", "--output", default="-", metavar="FILE", help="Default: standard output.")
@click.option("--format", metavar="NAME", help="As in extract. Default: by the extension of -o.")
@click.option("--details", is_flag=True, help="Open each record's link, and add its columns.")
@click.option("--plan", is_flag=True, help="Only print where the page leads. It may be a file.")
@click.option(
    "-w", "--wrapper", "wrappers", multiple=True, metavar="FILE", help="Use this wrapper."
)
@click.option("--typed", is_flag=True, help="Give numbers, prices and ISO dates, not text.")
@click.option(
    "--max-pages",
    type=click.IntRange(1),
    metavar="N",
    help="Pages of the list. Default: 500, or 100 loads of a page that grows.",
)
@click.option(
    "--next", "next_text", metavar="TEXT", help="The words of the link or button to take."
)
@click.option(
    "--render",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="Use a browser. auto: only where scripts fill the pages.",
)
@click.option("--state", metavar="DIR", help="Keep the pages here, to go on after a stop.")
@click.option("--save", metavar="DIR", help="Save the pages and wrappers, to crawl DIR offline.")
@fetching_options
@learning_options
@example_option
@with_limits
@with_plugins
def command(url: str, plan: bool, output: str, format: str | None, **options: Any) -> None:
    """Turn all pages of a live list into one table.

    It obeys robots.txt, and stays on the site. Exits 1 if some pages could not be used.

    \b
    Examples:
      schemafilter crawl https://shop.example/lamps --details -o lamps.csv
      schemafilter crawl https://shop.example/lamps --state lamps/ --max-pages 2000 -o lamps.csv
    """
    from schemafilter.api.crawl import crawl
    from schemafilter.api.plan import plan_crawl
    from schemafilter.cli.progress import progress_bar

    if plan:
        click.echo(json.dumps(plan_crawl(url, **options)))
        return
    with progress_bar("pages", wanted=not (output == "-" and sys.stdout.isatty())) as progress:
        result = crawl(url, output=output, format=format, progress=progress, **options)
    if result.failures:
        raise SystemExit(1)
