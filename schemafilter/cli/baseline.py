from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.options import with_plugins


@click.command("baseline")
@click.argument("records", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="BASELINE", help="The file to write.")
@click.option("--update", is_flag=True, help="Fold the records into the existing baseline.")
@with_plugins
def command(**options: Any) -> None:
    """Learn from known-good records what each field looks like.

    Each of RECORDS is one run of any scraper, as JSON, JSON Lines, CSV, TSV, XLSX or Parquet.

    \b
    Examples:
      schemafilter baseline monday.jsonl tuesday.jsonl -o baseline.json
      schemafilter baseline accepted.csv -o baseline.json --update
    """
    from schemafilter.api.baseline import baseline

    baseline(**options)
