"""``schemafilter train``."""

from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.options import model_option, with_plugins


@click.command("train")
@click.argument("sites", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model to write.")
@model_option
@click.option("--from-scratch", is_flag=True, help="Fit every part anew, on these sites alone.")
@with_plugins
def command(**options: Any) -> None:
    """Teach the model your own sites and column names.

    Each of SITES is a folder of pages with an expected.jsonl of right records, or a folder of such
    folders.

    \b
    Examples:
      schemafilter train sites/ -o ours.npz
      schemafilter extract pages/ --model ours.npz
    """
    from schemafilter.api.train import train

    train(**options)
