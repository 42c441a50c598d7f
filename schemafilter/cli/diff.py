"""``schemafilter diff``."""

from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.options import with_plugins


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.option("--key", metavar="FIELD,...", help="What identifies a record. Default: it is found.")
@click.option("-o", "--output", default="-", metavar="FILE", help="Default: standard output.")
@click.option("--format", metavar="NAME", help="As for extract. table is a summary to read.")
@with_plugins
def command(key: str | None, **options: Any) -> None:
    """List the records that were added, removed or changed.

    OLD and NEW are files of records. Their order and the keys that start with _ do not count, and
    values are compared by their kind. Exits 1 if any record differs.

    \b
    Examples:
      schemafilter diff yesterday.csv today.csv
      schemafilter diff yesterday.jsonl today.jsonl --key sku,size -o changes.jsonl
    """
    from schemafilter.api.diff import diff

    if any(diff(key=key or (), **options).counts.values()):
        raise SystemExit(1)
