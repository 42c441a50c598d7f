"""The ``schemafilter`` command."""

from __future__ import annotations

import logging
from importlib import import_module

import click

from schemafilter.errors import SchemafilterError

COMMANDS = (
    "extract", "learn", "show", "edit", "clean", "match", "sync", "baseline", "check", "repair",
    "export", "capture", "plugins",
)  # fmt: skip


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"schemafilter.cli.{cmd_name}").command
        return command


@click.group(cls=Commands)
def cli() -> None:
    """Saved web pages in, clean records out."""


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("schemafilter").setLevel(logging.INFO)
    try:
        cli()
    except SchemafilterError as error:
        click.echo(f"error: {error}", err=True)
        raise SystemExit(2) from None
