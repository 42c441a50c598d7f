"""Reading and writing the project's own files. A file is written whole or not at all."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from schemafilter.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[bytes]]:
    """Yield a stream whose content replaces ``path`` only if the block ends without an error."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe, such as /dev/stdout, cannot be replaced, only written to.
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
        try:
            with open(draft, "xb", buffering=1 << 17) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: cannot write it ({error.strerror})") from error


@contextmanager
def replacing_files(folder: Path) -> Iterator[Path]:
    """Yield a draft folder, whose files replace those in ``folder`` once all of them are whole."""
    import shutil

    is_new, draft = not folder.exists(), folder / f".{os.urandom(4).hex()}.tmp"
    try:
        yield draft
        files = sorted(one for one in draft.rglob("*") if one.is_file())
        targets = [folder / file.relative_to(draft) for file in files]
        # All that can stand in the way is met before the first file is replaced.
        for file, target in zip(files, targets, strict=True):
            target.parent.mkdir(exist_ok=True)
            if target.is_dir():
                raise InputError(f"{target}: cannot write it (it is a folder)")
            if target.exists():
                file.chmod(target.stat().st_mode)
        for file, target in zip(files, targets, strict=True):
            file.replace(target)
        is_new = False
    except InputError as error:
        raise InputError(str(error).replace(str(draft), str(folder))) from error
    except OSError as error:
        raise InputError(f"{error.filename}: cannot write it ({error.strerror})") from error
    finally:
        shutil.rmtree(folder if is_new else draft, ignore_errors=True)


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode("utf-8", "backslashreplace"))


def write_json(path: StrPath, document: object) -> None:
    """Write indented JSON, so that a change reads well in a diff."""
    write_text(path, json.dumps(document, indent=1, ensure_ascii=False) + "\n")


def read_bytes(path: StrPath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: cannot read it ({error.strerror})") from error


def read_json(path: StrPath) -> Any:
    """Read JSON in UTF-8 or UTF-16, with or without a byte order mark."""
    data, name = read_bytes(path), os.fspath(path)
    if not data.strip():
        raise InputError(f"{name}: the file is empty")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{name}: not valid JSON at {where}: {error.msg}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text (byte {error.start})") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: not readable as JSON: {error}") from error


def read_document(path: StrPath, expected: str, *later: str) -> dict[str, Any]:
    """Read a JSON file whose ``format`` must be ``expected`` or a ``later`` version of it."""
    document, name = read_json(path), os.fspath(path)
    family = expected.partition("/")[0]
    noun = family.removeprefix("schemafilter-")
    found = document.get("format") if isinstance(document, dict) else None
    if found in (expected, *later):
        return dict(document)
    if not isinstance(found, str):
        raise InputError(f'{name}: not a {noun} file: it has no "format": "{expected}"')
    if found.partition("/")[0] == family:
        known = " and ".join((expected, *later))
        raise InputError(f"{name}: this release reads {known}, not {found}. Upgrade schemafilter")
    raise InputError(f"{name}: not a {noun} file: its format is {found!r}")
