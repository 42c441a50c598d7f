"""Turns text into numbers, prices and dates. The format is decided per column, never per value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from schemafilter.doubts import doubt
from schemafilter.values.conventions import CONVENTIONS
from schemafilter.values.kinds import Convention, ValueKind, kind_of
from schemafilter.values.quoting import shortened

SAMPLE_RECORDS = 1000
"""Formats are decided from this many records; the rest stream through."""

Column = tuple[str, ...]
"""The keys that lead to a value, after the site's name if there are several sites.

The elements of a list share one column.
"""


def typed_records(
    records: Iterable[dict[str, Any]],
    kinds: Collection[ValueKind],
    structured: Collection[Column] = (),
) -> Iterator[dict[str, Any]]:
    """Yield the records with typed values. A value that does not fit its column stays text.

    The ``structured`` columns come from JSON, microdata or the like, and follow no page's locale.
    """

    def decide(column: Column, texts: Sequence[str]) -> Convention | None:
        try:
            return _convention_for(column[-1], texts, kinds, column in structured)
        except ValueError as why:
            _stays_text(column, str(why))
            return None

    readings: dict[Column, Convention | None] = {}
    misfits: Counter[Column] = Counter()

    def convert(column: Column, text: str) -> Any:
        if column not in readings:
            readings[column] = None
            if decide(column, [text.strip()]):
                _stays_text(column, f"the first {SAMPLE_RECORDS} records have no value for it")
        reading = readings[column]
        if reading is None:
            return text
        value = reading.parse(text.strip())
        if value is not None:
            return value
        misfits[column] += 1
        if misfits[column] == 1:
            _doubt(column, f"{shortened(text)!r} is not {reading.name}, so it stays text")
        return text

    remaining, sites = iter(records), set[Column]()
    for first in remaining:
        batch = [first]
        if _site_of(first) not in sites:
            batch += islice(remaining, SAMPLE_RECORDS - 1)
            sample = [record for record in batch if _site_of(record) not in sites]
            sites.update(map(_site_of, sample))
            readings |= {column: decide(column, texts) for column, texts in _texts(sample).items()}
        yield from (_map_text(record, _site_of(record), convert) for record in batch)
    for column, count in misfits.items():
        if count > 1:
            _doubt(column, f"{count} values in all stay text")


def _convention_for(
    name: str, texts: Sequence[str], kinds: Iterable[ValueKind], is_structured: bool = False
) -> Convention | None:
    """Return how to read a column. A ValueError says why that would be a guess."""
    for kind in kinds:
        if kind.convention and (found := kind.convention(name, texts)):
            return found
        if kind.convert and kind_of(texts, [kind]):
            return Convention(f"of the kind {kind.name}", partial(_converted, kind))
        built_in = CONVENTIONS.get(kind.finder)
        if built_in and (found := built_in(name, texts, is_structured)):
            return found
    return None


def _site_of(record: dict[str, Any]) -> Column:
    """Each site writes its values in its own way."""
    site = record.get("_wrapper") or record.get("_source")
    return (str(site),) if site else ()


def _texts(records: Iterable[dict[str, Any]]) -> dict[Column, list[str]]:
    texts: dict[Column, list[str]] = defaultdict(list)
    for record in records:
        _map_text(record, _site_of(record), lambda column, text: texts[column].append(text.strip()))
    return texts


def _converted(kind: ValueKind, text: str) -> Any:
    return kind.convert(text) if kind.convert and kind.matches(text) else None


def _stays_text(column: Column, why: str) -> None:
    _doubt(column, f"the column stays text, since {why}")


def _doubt(column: Column, message: str) -> None:
    name = ".".join(column)
    doubt(f"of the type of {name}: {message}", field=name)


def _map_text(value: Any, column: Column, convert: Callable[[Column, str], Any]) -> Any:
    if isinstance(value, str):
        return convert(column, value) if value.strip() else value
    if isinstance(value, list):
        return [_map_text(each, column, convert) for each in value]
    if isinstance(value, dict):
        # Keys such as _page say where a record came from; they are not its data.
        return {
            key: each if key.startswith("_") else _map_text(each, (*column, key), convert)
            for key, each in value.items()
        }
    return value
