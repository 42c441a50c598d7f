"""The ``schemafilter`` command: it finds the subcommand, and turns outcomes into exit codes."""

from __future__ import annotations

import atexit
import gc
import logging
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

import click

from schemafilter.cli.defaults import defaults_for
from schemafilter.doubts import doubts_raised
from schemafilter.errors import SchemafilterError, unknown_name
from schemafilter.values.controls import without_controls

COMMANDS = (
    "extract", "learn", "show", "edit", "clean", "match", "sync", "baseline", "check", "diff",
    "repair", "export", "capture", "crawl", "train", "evaluate", "plugins",
)  # fmt: skip

GUESSING = ("extract", "train", "learn", "sync", "repair", "crawl", "capture", "diff")
"""The commands that may have to guess, and so take --strict."""

YOUNG_OBJECTS = 20_000
"""How many objects may be made between two rounds of the garbage collector."""

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
"""What a shell reports for a command that SIGPIPE ended."""

log = logging.getLogger("schemafilter")


def _be_quiet(_ctx: click.Context, _param: click.Parameter, wanted: bool) -> None:
    if wanted:
        log.setLevel(logging.WARNING)


_quiet = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=_be_quiet,
    help="Print warnings and errors only.",
)


def _be_strict(ctx: click.Context, _param: click.Parameter, wanted: bool) -> None:
    if wanted:
        ctx.meta[_DOUBTS] = ctx.find_root().with_resource(doubts_raised())


_DOUBTS = "schemafilter.doubts"
_strict = click.option(
    "--strict",
    is_flag=True,
    expose_value=False,
    callback=_be_strict,
    help='Exit 1 after a "Not sure".',
)


class Commands(click.Group):
    """Imports a subcommand only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and cmd_name in COMMANDS:
            command = import_module(f"schemafilter.cli.{cmd_name}").command
            self.commands[cmd_name] = _quiet(_strict(command) if cmd_name in GUESSING else command)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            result = super().invoke(ctx)
        except BrokenPipeError:  # Click would exit with 1, which means that a check failed.
            _leave_closed_pipe()
        return 1 if ctx.meta.get(_DOUBTS) else result

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            raise unknown_name("command", args[0], COMMANDS)
        name, command, rest = super().resolve_command(ctx, args)
        if name and not {"-h", "--help"} & set(rest):
            ctx.default_map = {name: defaults_for(self, ctx, name, rest)}
        return name, command, rest


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="schemafilter", message="%(package)s %(version)s")
@_quiet
def cli() -> None:
    """Saved web pages in, clean records out: no selectors, labels or language model.

    \b
    Examples:
      schemafilter extract pages/ -o books.csv        a table, in one go
      schemafilter learn pages/ -o shop.json          a wrapper to use again
      schemafilter extract more/ -w shop.json         the same fields from further pages
      schemafilter check more/ -w shop.json           has the site changed?
      schemafilter sync shop-a/ shop-b/ -o books/     several sites, one table

    \b
    Exit codes: 0 all is well; 1 a check failed, or some pages could not be
    used; 2 bad usage or unreadable input, and nothing was written.
    """


def main() -> None:
    _set_up_streams()
    # Imports make many objects and no garbage, and the system frees them all at the end.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    # Being terminated unwinds like Ctrl-C, so that no half-written file is left behind.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        try:
            code = cli.main(prog_name="schemafilter", standalone_mode=False)
        finally:
            sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _leave_closed_pipe()
    except SchemafilterError as error:
        _fail(str(error))
    except Exception as error:
        if os.environ.get("SCHEMAFILTER_DEBUG"):
            raise
        if isinstance(error, OSError | MemoryError):
            _fail(str(error) or "out of memory")
        _fail(f"a bug in schemafilter: {error!r}. Set SCHEMAFILTER_DEBUG=1 to see where")
    sys.exit(code if isinstance(code, int) else 0)


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_controls(record.getMessage())


def _fail(message: str) -> NoReturn:
    click.echo(f"error: {without_controls(message)}", err=True)
    sys.exit(BAD_INPUT)


def _leave_closed_pipe() -> NoReturn:
    # Python flushes once more as it exits, and would complain again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(PIPE_CLOSED)
