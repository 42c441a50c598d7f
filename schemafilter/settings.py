"""Reads ``[tool.schemafilter]`` from the nearest pyproject.toml."""

from __future__ import annotations

import codecs
from pathlib import Path
from typing import Any

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_bytes


def find_settings(start: StrPath = ".") -> Path | None:
    """Return the pyproject.toml in ``start``, or else in the nearest folder above it."""
    try:
        folder = Path(start).resolve()
        files = (each / "pyproject.toml" for each in (folder, *folder.parents))
        return next((file for file in files if file.is_file()), None)
    except OSError:  # The working folder is gone, or one above it is closed to this user.
        return None


def load_settings(start: StrPath = ".") -> dict[str, Any]:
    """Return the settings, with options spelt as Python keywords (``all_fields``).

    ``plugins`` holds each plugin's own table, as written. The files under ``plugin`` are relative
    to the pyproject.toml, so that they are found from every folder below it.
    """
    file = find_settings(start)
    if file is None:
        return {}
    table = _read_table(file)
    plugins = table.pop("plugins", None)
    settings = _as_keywords(table, file)
    if plugins is None:
        return settings
    if not isinstance(plugins, dict) or not all(isinstance(v, dict) for v in plugins.values()):
        raise InputError(
            f"{file}: tool.schemafilter.plugins must hold one table of options per plugin, such as "
            '[tool.schemafilter.plugins.NAME]. To load a plugin, write plugin = ["FILE"]'
        )
    return settings | {"plugins": plugins}


def _read_table(file: Path) -> dict[str, Any]:
    data = read_bytes(file)
    encoding = "utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    # Another project's file is none of our business, even when it is broken.
    if "schemafilter" not in data.decode(encoding, "replace"):
        return {}
    import tomllib

    try:
        tools = tomllib.loads(data.decode(encoding)).get("tool")
    except UnicodeDecodeError as error:
        raise InputError(
            f"{file}: not UTF-8 text (byte {error.start}). Save it as UTF-8"
        ) from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file}: not valid TOML: {error}") from error
    table = tools.get("schemafilter", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise InputError(f"{file}: tool.schemafilter must be a table: write [tool.schemafilter]")
    return table


def _as_keywords(table: dict[str, Any], file: Path) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in table.items():
        keyword = key.replace("-", "_")
        if keyword in settings:
            raise InputError(f"{file}: {key!r} is set twice, with dashes and with underscores")
        if keyword in ("plugin", "disable_plugin"):
            value = [value] if isinstance(value, str) else value
            if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
                raise InputError(f"{file}: {key} must be a list of strings, not {value!r}")
            if keyword == "plugin":
                value = [_beside(file, name) for name in value]
        elif isinstance(value, dict):  # The options of one command.
            value = _as_keywords(value, file)
        settings[keyword] = value
    return settings


def _beside(file: Path, plugin: str) -> str:
    path = file.parent / Path(plugin).expanduser()
    is_file = plugin.endswith(".py") or Path(f"{path}.py").is_file()
    return str(path) if is_file or (path / "__init__.py").is_file() else plugin
