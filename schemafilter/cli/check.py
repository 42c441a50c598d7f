from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.limits import with_limits
from schemafilter.cli.options import report_option, with_plugins


@click.command("check")
@click.argument("inputs", nargs=-1, required=True, metavar="RECORDS...|PAGES...")
@click.option("--baseline", metavar="FILE", help="Check against this baseline.")
@click.option(
    "-w",
    "--wrapper",
    multiple=True,
    metavar="FILE",
    help="Check pages against this wrapper. With several, each page goes to the one that it fits.",
)
@click.option("--allow-empty", is_flag=True, help="Pass when there are no records.")
@click.option(
    "--min-records", type=click.IntRange(0), default=0, metavar="N", help="Fail with fewer records."
)
@click.option(
    "--format",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="github: annotations for GitHub Actions.",
)
@click.option("--junit", metavar="FILE", help="Also write JUnit XML, a test case per field.")
@with_limits
@report_option
@with_plugins
def command(format: str, **options: Any) -> None:
    """Fail when a scraper's output or a site's pages have gone wrong.

    Exits 0 if the check passes, 1 if it fails, and 2 if a file cannot be read.

    \b
    Examples:
      schemafilter check today.jsonl --baseline baseline.json
      schemafilter check pages/ -w shop.json --format github
    """
    from schemafilter.api.check import check
    from schemafilter.checks.output import render

    verdict = check(**options)
    click.echo(render(verdict, format))
    if not verdict.passed:
        raise SystemExit(1)
