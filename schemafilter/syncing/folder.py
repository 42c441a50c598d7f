"""The folder that sync writes, and what a user has changed there since."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from schemafilter.errors import InputError
from schemafilter.files import read_bytes, replacing_files, write_text
from schemafilter.outputs import Output, guard_outputs, kind_of_file
from schemafilter.syncing.sites import TABLE, record_file
from schemafilter.tables.write import write_records
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry
    from schemafilter.syncing.outcome import Synced

log = logging.getLogger("schemafilter")

TABLES = (TABLE, "table.csv")
ACCOUNT = "account.txt"
_OPENINGS = {**dict.fromkeys(TABLES, b"_source"), ACCOUNT: b"Rows:"}
"""How the files of an earlier sync begin. Only those are replaced."""
_CHECKSUMS = "Wrappers, with the checksums by which a later sync knows an edited one"


def check_folder(folder: Path, inputs: Mapping[str, Iterable[Any]]) -> None:
    """``inputs`` has the sources and the references, each under that word."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, and sync writes a folder")
    written = {os.path.realpath(folder / name) for name in TABLES}
    for role, given in inputs.items():
        for path in (path for path in given if isinstance(path, str | os.PathLike)):
            if os.path.realpath(record_file(path) or Path(path, TABLE)) in written:
                raise InputError(
                    f"{os.fspath(path)}: the table would overwrite or hide this {role}. "
                    "Give -o another folder"
                )
    for name, opening in _OPENINGS.items():
        if (file := folder / name).is_file() and not _opens_with(file, opening):
            raise InputError(
                f"{file}: sync would overwrite this file, which it did not write. "
                "Give -o another folder"
            )


def _opens_with(file: Path, opening: bytes) -> bool:
    """Whatever marks come first, since a spreadsheet may have saved the file again."""
    try:
        with file.open("rb") as stream:
            start = stream.read(64).lstrip(b'\xef\xbb\xbf{" \r\n')
    except OSError as error:
        raise InputError(f"{file}: cannot read it ({error.strerror})") from error
    return not start or start.startswith(opening)


def corrected_wrappers(
    folder: Path, names: Iterable[str], registry: Registry
) -> dict[str, Wrapper]:
    """Return the earlier sync's wrappers that hold a user's work: examples, or an edit."""
    account = (
        read_bytes(file).decode(errors="replace") if (file := folder / ACCOUNT).exists() else ""
    )
    corrected = {}
    for name in names:
        path = folder / "wrappers" / f"{name}.json"
        if path.is_file() and kind_of_file(path) == "wrapper":
            wrapper = Wrapper.load(path, registry)
            learned = wrapper.data.learned
            learned.is_edited |= _CHECKSUMS in account and _checksum(wrapper) not in account
            if learned.is_edited or learned.examples:
                corrected[name] = wrapper
    return corrected


def checksums(wrappers: Mapping[str, Wrapper]) -> list[str]:
    """The account's last lines."""
    lines = [f"  {name}: {_checksum(wrapper)}" for name, wrapper in wrappers.items()]
    return ["", _CHECKSUMS, *lines] if lines else []


def _checksum(wrapper: Wrapper) -> str:
    """Of what it says, and not of how the file is laid out."""
    data = msgspec.structs.replace(wrapper.data, format="")
    plain = json.loads(json.dumps(msgspec.to_builtins(data)), parse_int=float)
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]


def write_folder(synced: Synced, rows: Any, folder: Path) -> None:
    """``rows`` can be gone through more than once."""
    with replacing_files(folder) as draft:
        for name in TABLES:
            write_records(rows, draft / name)
        for name, wrapper in synced.wrappers.items():
            guard_outputs(Output(folder / "wrappers" / f"{name}.json", "wrapper"))
            wrapper.save(draft / "wrappers" / f"{name}.json")
        write_text(draft / ACCOUNT, synced.account)
    sizes = len(rows), len(synced.columns)
    log.info("Wrote %d rows of %d columns to %s. account.txt says what changed.", *sizes, folder)
