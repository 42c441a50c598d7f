"""Options that several commands share. Each passes its value under the Python API's keyword."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

Command = Callable[..., Any]


def _stack(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def with_plugins(command: Command) -> Command:
    """Add the plugin options, and pass the command the loaded ``registry``."""

    @click.option("--plugin", multiple=True, metavar="FILE|MODULE", help="Load one more plugin.")
    @click.option("--disable-plugin", multiple=True, metavar="NAME", help="Turn a plugin off.")
    @wraps(command)
    def load(plugin: tuple[str, ...], disable_plugin: tuple[str, ...], **others: Any) -> Any:
        from schemafilter.plugin.registry import load_plugins

        return command(registry=load_plugins(plugin, disabled=disable_plugin), **others)

    return load


def _pass_names(_ctx: click.Context, _param: click.Parameter, text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [] if text == "none" else [name.strip() for name in text.split(",")]


cleaning_options = _stack(
    click.option(
        "--passes",
        metavar="NAME,...|none",
        callback=_pass_names,
        help="The passes to run. Default: all.",
    ),
    click.option(
        "--visual",
        type=click.Choice(["auto", "on", "off"]),
        default="auto",
        help="Use a browser's boxes. auto: if there is a browser.",
    ),
)

learning_options = _stack(
    cleaning_options,
    click.option("--extractor", default="fivatech", metavar="NAME", help="Default: fivatech."),
    click.option(
        "--records",
        type=click.Choice(["auto", "list", "page"]),
        default="auto",
        help="Records are the items of a list, or whole pages.",
    ),
    click.option("--region", type=click.IntRange(1), metavar="N", help="Take the Nth best list."),
    click.option("--all-fields", is_flag=True, help="Keep boilerplate and duplicate fields."),
    click.option("--base-url", metavar="URL", help="Resolve relative links against this address."),
)
