"""Libraries that only some formats need."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from schemafilter.errors import InputError


def need(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{extra} files need {module.partition('.')[0]}. "
            f"Install it: pip install 'schemafilter[{extra}]'"
        ) from error
