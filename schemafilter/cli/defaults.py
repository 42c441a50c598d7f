"""Lets ``[tool.schemafilter]`` supply the options that the command line leaves out."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

import click

from schemafilter.errors import InputError, unknown_name
from schemafilter.settings import find_settings, load_settings

PLUGIN_OPTIONS = "schemafilter.plugins"
"""The key in click's ``meta`` under which each plugin's table waits for ``load_plugins``."""


def defaults_for(
    group: click.Group, ctx: click.Context, name: str, args: list[str]
) -> dict[str, Any]:
    """An option at the top goes to every command that has it; a command's own table wins."""
    settings = load_settings()
    ctx.meta[PLUGIN_OPTIONS] = settings.pop("plugins", {})
    commands = group.list_commands(ctx)
    options = _options(group, ctx, name)
    own = settings.get(name, {})
    if not isinstance(own, dict):
        raise InputError(f"{find_settings()}: {name} must be a table: [tool.schemafilter.{name}]")
    shared = {key: value for key, value in settings.items() if key not in commands}
    if foreign := shared.keys() - options.keys():
        known = {key for command in commands for key in _options(group, ctx, command)}
        for key in sorted(foreign - known):
            if isinstance(shared[key], dict):
                raise InputError(f"{find_settings()}: {unknown_name('command', key, commands)}")
        _refuse(foreign - known, known)
    _refuse(own.keys() - options.keys(), set(options))
    if name == "clean":  # The other commands read the wrapper, but this one would overwrite it.
        shared.pop("wrapper", None)
    given = {key: value for key, value in (shared | own).items() if key in options}
    settled = _settled_by(args, group.commands[name]) if given else set()
    return {
        str(options[key].name): _checked(options[key], key, value, ctx)
        for key, value in given.items()
        if options[key].name not in settled
    }


def _settled_by(args: list[str], command: click.Command) -> set[str]:
    """The options that the command line gives, or decides by means of another."""
    parser = command.make_parser(click.Context(command, resilient_parsing=True))
    typed = parser.parse_args(list(args))[0]
    settled = set(typed)
    if command.name == "check" and settled & {"baseline", "wrapper"}:
        settled |= {"baseline", "wrapper"}
    if command.name == "extract" and "." in os.path.basename(typed.get("output", "")):
        from schemafilter.tables.write import choose_format

        with suppress(InputError):  # An unknown extension says nothing about the format.
            choose_format(typed["output"])
            settled.add("format")
    return settled


def _checked(option: click.Parameter, key: str, value: Any, ctx: click.Context) -> Any:
    """Click would blame a wrong value on the command line, where the user never typed it."""
    value = _as_typed(option, value)
    try:
        option.type_cast_value(ctx, value)
    except click.BadParameter as error:
        raise InputError(
            f"{find_settings()}: {key}: {error.message} "
            "An option for one command alone goes under [tool.schemafilter.COMMAND]"
        ) from error
    return value


def _options(group: click.Group, ctx: click.Context, name: str) -> dict[str, click.Parameter]:
    command = group.get_command(ctx, name)
    return {
        flag[2:].replace("-", "_"): option
        for option in (command.params if command else ())
        for flag in option.opts
        if flag.startswith("--")
    }


def _refuse(unknown: set[str], known: set[str]) -> None:
    for key in sorted(unknown):
        raise InputError(f"{find_settings()}: {unknown_name('option', key, sorted(known))}")


def _as_typed(option: click.Parameter, value: Any) -> Any:
    """Give the value the form in which the command line would have had it."""
    if isinstance(value, dict):
        value = [f"{key}={inner}" for key, inner in value.items()]
    if option.multiple:
        return value if isinstance(value, list) else [value]
    return (",".join(map(str, value)) or "none") if isinstance(value, list) else value
