"""The model file: all that was fitted for the three decisions, as arrays."""

from __future__ import annotations

import io
import json
import os
import zipfile
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from schemafilter.classify.forest import Forest
from schemafilter.classify.words import Hashes, WordWeights
from schemafilter.errors import InputError
from schemafilter.files import StrPath, replacing

FORMAT = "schemafilter-model/1"
SHIPPED = Path(__file__).with_name("model.npz")


@dataclass(frozen=True)
class Model:
    """Each decision has weights for words, and trees that see their score beside the measures."""

    set_words: WordWeights
    sets: Forest
    """Which set holds the records."""
    page_words: WordWeights
    shape: Forest
    """List or page."""
    topic_words: WordWeights
    """Which columns a table like this one usually has."""
    leaf_words: WordWeights
    columns: Forest
    """What each leaf means."""
    calibration: list[float]
    """The slope and the intercept from a chosen column's log-odds to those of its being right."""
    names: dict[str, dict[str, int]]
    """For "list" and "page", on how many sites a column had each name."""
    own_names: list[str]
    """Those that a user taught it. They go before the others."""
    styling: Hashes
    """The words that many sites use in class names, and none in the name of a column."""

    @classmethod
    def load(cls, path: StrPath | Model | None = None) -> Model:
        """Read a model, by default the one that ships, or raise ``InputError``."""
        if isinstance(path, Model):
            return path
        return _shipped() if path is None else _read(path)

    def save(self, path: StrPath) -> None:
        """Write it whole or not at all. The same model gives the same bytes."""
        arrays: dict[str, Any] = {}
        plain: dict[str, Any] = {"format": FORMAT}
        for name, part in _parts_of(self).items():
            inner = _parts_of(part) if isinstance(part, WordWeights | Forest) else {"": part}
            for key, value in inner.items():
                (arrays if isinstance(value, np.ndarray) else plain)[f"{name}.{key}"] = value
        arrays["header"] = np.frombuffer(json.dumps(plain).encode(), np.uint8)
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, array in arrays.items():
                np.save(packed := io.BytesIO(), array, allow_pickle=False)
                entry = zipfile.ZipInfo(f"{name}.npy")
                archive.writestr(entry, packed.getvalue(), zipfile.ZIP_DEFLATED)
        with replacing(path) as file:
            file.write(content.getvalue())


def _parts_of(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


@cache
def _shipped() -> Model:
    return _read(SHIPPED)


def _read(path: StrPath) -> Model:
    name = os.fspath(path)
    try:
        with np.load(path, allow_pickle=False) as archive:
            stored = dict(archive)
        stored |= json.loads(stored.pop("header").tobytes())
        if stored["format"] != FORMAT:
            raise InputError(f"{name}: this release reads {FORMAT}, not {stored['format']}")
        return Model(
            **{field.name: _part(stored, field.name, field.type) for field in fields(Model)}
        )
    except OSError as error:
        raise InputError(f"{name}: the model cannot be read: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        hint = "Make one with: schemafilter train SITES -o MODEL"
        raise InputError(f"{name}: this is no model, or it is damaged. {hint}") from None


def _part(stored: dict[str, Any], name: str, annotation: object) -> Any:
    kind = {"WordWeights": WordWeights, "Forest": Forest}.get(str(annotation))
    if kind is None:
        return stored[f"{name}."]
    values = (stored[f"{name}.{field.name}"] for field in fields(kind))
    return kind(*(tuple(value) if isinstance(value, list) else value for value in values))
