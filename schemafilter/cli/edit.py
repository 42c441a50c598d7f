"""``schemafilter edit``."""

from __future__ import annotations

from typing import Any

import click

from schemafilter.cli.options import name_value_pairs, with_plugins


def _names(_ctx: click.Context, _param: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    return [name.strip() for text in lists for name in text.split(",") if name.strip()]


def _renamings(
    ctx: click.Context, param: click.Parameter, lists: tuple[str, ...]
) -> dict[str, str]:
    return name_value_pairs(ctx, param, tuple(_names(ctx, param, lists)))


@click.command("edit")
@click.argument("wrapper")
@click.argument("pages", metavar="[PAGES]...", nargs=-1)
@click.option(
    "--add",
    multiple=True,
    metavar="NAME=CSS_OR_XPATH",
    callback=name_value_pairs,
    help="Add or re-point a field, relative to the record. It is tried on PAGES.",
)
@click.option(
    "--rename",
    multiple=True,
    metavar="OLD=NEW",
    callback=_renamings,
    help="Rename fields: a=b,c=d.",
)
@click.option(
    "--keep", multiple=True, metavar="A,B", callback=_names, help="Keep only these, in this order."
)
@click.option("--drop", multiple=True, metavar="A,B", callback=_names, help="Leave these out.")
@click.option("-o", "--output", metavar="FILE", help="Default: change the wrapper in place.")
@with_plugins
def command(wrapper: str, output: str | None, **changes: Any) -> None:
    """Add, rename, keep or drop a wrapper's fields.

    A field inside a list of objects is written list.field. With PAGES, the wrapper's
    selectors are compiled anew, which makes a wrapper of an earlier release quick.

    \b
    Examples:
      schemafilter edit shop.json --rename field_7=isbn --drop image
      schemafilter edit shop.json --keep title,price,url
      schemafilter edit shop.json pages/ --add 'sku=.buy::attr(data-sku)'
    """
    from schemafilter.api.edit import edit

    edit(wrapper, output=output or wrapper, **changes)
