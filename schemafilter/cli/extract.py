from __future__ import annotations

import sys
from typing import Any

import click

from schemafilter.cli.limits import with_limits
from schemafilter.cli.options import (
    example_option,
    learning_options,
    load_registry,
    plugin_options,
    plugin_settings,
    report_option,
)


@click.command("extract")
@click.argument("pages", metavar="PAGES...", nargs=-1, required=True)
@click.option(
    "-w",
    "--wrapper",
    "wrappers",
    multiple=True,
    metavar="FILE",
    help="Use this wrapper. With several, each page goes to the one that it fits.",
)
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="FILE",
    help="Default: standard output. DIR/ gets a table for each template.",
)
@click.option(
    "--format",
    metavar="NAME",
    help="table, jsonl, json, csv, tsv, xlsx or parquet. Default: by the extension of -o.",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Processes to use. Default: all cores, for many pages.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster; -o is then a folder.")
@click.option("--typed", is_flag=True, help="Give numbers, prices and ISO dates, not text.")
@click.option("--confidence", is_flag=True, help="Add how likely each value is to be right.")
@learning_options
@example_option
@click.option("--reference", multiple=True, metavar="SOURCE", help="A table of known values.")
@click.option("--rules", metavar="FILE", help="A TOML file of label and value patterns.")
@with_limits
@report_option
@plugin_options
def command(
    pages: tuple[str, ...], plugin: tuple[str, ...], disable_plugin: tuple[str, ...], **options: Any
) -> None:
    """Turn pages into records.

    PAGES are files, folders, globs, zip or WARC archives, web addresses, or - for standard input.
    Without -w, a wrapper is learned from them first.

    Exits 1 if some pages could not be used and the rest were written, and 2 if none could be read.

    \b
    Examples:
      schemafilter extract pages/
      schemafilter extract shops/ --fields name,price,sku --typed -o prices.csv
      schemafilter extract pages/ -w shop.json -o books.csv
      schemafilter extract crawl.warc.gz -w shop.json -w blog.json -o all.jsonl
    """
    from schemafilter.api.extract import extract
    from schemafilter.cli.progress import progress_bar
    from schemafilter.plugin.inputs import page_finder

    if plugin or disable_plugin or plugin_settings():  # Otherwise they load only if needed.
        options["registry"] = load_registry(plugin, disable_plugin)
    finder = page_finder(registry=options.get("registry"))
    shares_terminal = options["output"] == "-" and sys.stdout.isatty()
    with progress_bar("pages", lambda: finder.count(pages), wanted=not shares_terminal) as progress:
        result = extract(pages, progress=progress, **options)
    if result.failures:
        raise SystemExit(1)
