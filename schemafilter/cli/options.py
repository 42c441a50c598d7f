"""Options that several commands share. Each passes its value under the Python API's keyword."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from schemafilter.cli.defaults import PLUGIN_OPTIONS

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

Command = Callable[..., Any]


def _stack(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def load_registry(plugin: Sequence[str], disable_plugin: Sequence[str]) -> Registry:
    from schemafilter.plugin.registry import load_plugins

    return load_plugins(plugin, disabled=disable_plugin, options=plugin_settings())


def plugin_settings() -> dict[str, Any]:
    return dict(click.get_current_context().meta.get(PLUGIN_OPTIONS, {}))


plugin_options = _stack(
    click.option("--plugin", multiple=True, metavar="FILE|MODULE", help="Load one more plugin."),
    click.option("--disable-plugin", multiple=True, metavar="NAME", help="Turn a plugin off."),
)


report_option = click.option("--report", metavar="FILE", help="Also write an HTML report.")


def with_plugins(command: Command) -> Command:
    """Add the plugin options, and pass the command the loaded ``registry``."""

    @plugin_options
    @wraps(command)
    def load(plugin: tuple[str, ...], disable_plugin: tuple[str, ...], **others: Any) -> Any:
        return command(registry=load_registry(plugin, disable_plugin), **others)

    return load


def name_value_pairs(
    _ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    pairs = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not (name.strip() and equals and value.strip()):
            raise click.BadParameter(f"write {param.metavar}, not {text!r}")
        if name.strip() in pairs:
            raise click.BadParameter(f"{name!r} is given twice")
        pairs[name.strip()] = value.strip()
    return pairs


def example_option(command: Command) -> Command:
    """Add --example and --examples, and pass the command both as ``examples``."""

    @click.option(
        "--example",
        "example",
        multiple=True,
        metavar="NAME=VALUE",
        callback=name_value_pairs,
        help="A value of one known record. It settles that column, and leaves the others.",
    )
    @click.option(
        "--examples", metavar="FILE", help="Records that are right. The table gets their columns."
    )
    @wraps(command)
    def gather(example: dict[str, str], examples: str | None, **others: Any) -> Any:
        if not (example and examples):
            return command(examples=examples or example, **others)
        from schemafilter.tables.examples import read_examples

        known = read_examples(examples)
        rows = [{**dict.fromkeys(known.columns), **row} for row in known.rows]
        return command(examples=[*rows, {**dict.fromkeys(known.columns), **example}], **others)

    return gather


model_option = click.option("--model", metavar="MODEL", help="Use this model, made by train.")


def pass_names(_ctx: click.Context, _param: click.Parameter, text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [] if text == "none" else [name.strip() for name in text.split(",")]


def _field_names(_ctx: click.Context, _param: click.Parameter, text: str | None) -> list[str]:
    return [] if text is None else text.split(",")


cleaning_options = _stack(
    click.option(
        "--passes",
        metavar="NAME,...|none",
        callback=pass_names,
        help="The passes to run. Default: all.",
    ),
    click.option(
        "--visual",
        type=click.Choice(["auto", "on", "off"]),
        default="auto",
        help="Use a browser's boxes. auto: only for a close choice on pages with styles.",
    ),
    model_option,
)

learning_options = _stack(
    cleaning_options,
    click.option(
        "--fields",
        metavar="NAME,...",
        callback=_field_names,
        help="Give exactly these columns, found by their names. A missing value is null.",
    ),
    click.option("--extractor", metavar="NAME", help="One of those that `plugins` lists."),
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

fetching_options = _stack(
    click.option("--wait-for", metavar="SELECTOR", help="Wait until this CSS selector matches."),
    click.option(
        "--delay", default=1.0, metavar="SECONDS", help="The pause between requests. Default: 1."
    ),
    click.option(
        "--timeout", default=30.0, metavar="SECONDS", help="The wait for a page. Default: 30."
    ),
    click.option("--cookies", metavar="FILE", help="A browser's cookies.txt."),
    click.option(
        "--allow-host",
        "allow_hosts",
        multiple=True,
        metavar="HOST[:PORT]",
        help="Follow links and redirects to this host too.",
    ),
)
