"""``schemafilter plugins``."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from schemafilter.cli.options import with_plugins

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry


@click.command("plugins")
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@with_plugins
def command(as_json: bool, registry: Registry) -> None:
    """Show the plugins, what they offer, and the order of passes.

    \b
    Examples:
      schemafilter plugins
      schemafilter plugins --plugin my_plugin.py --json
    """
    from schemafilter.api.plugins import plugins

    listing = plugins(registry=registry)
    click.echo(json.dumps(listing, indent=1) if as_json else "\n".join(_lines(listing)))


def _lines(listing: dict[str, Any]) -> Iterator[str]:
    from textwrap import wrap

    for plugin in listing["plugins"]:
        package = f" ({plugin['distribution']})" if plugin["distribution"] else ""
        state = "" if plugin["enabled"] else ", disabled"
        yield f"{plugin['name']}: {plugin['from']}{package}{state}"
        for kind, names in plugin.items():
            if names and isinstance(names, list):
                text = f"  {kind.replace('_', ' ')}: {', '.join(names)}"
                yield from wrap(text, 80, subsequent_indent="    ", break_on_hyphens=False)
    yield "\nPasses, in order:" if listing["passes"] else "\nThere are no passes."
    for number, one in enumerate(listing["passes"], 1):
        scope = "each source" if one["scope"] == "source" else "all sources"
        yield f"  {number}. {one['name']} (plugin {one['plugin']}, on {scope})"
