"""A source's records on disk, so that it may be larger than memory."""

from __future__ import annotations

import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator

from schemafilter.schema.steps import Record
from schemafilter.tables.write import json_line

Trait = tuple[str, type] | tuple[str, str, type]

IN_MEMORY = 1 << 20
"""Bytes of records that wait in memory. More go to a temporary file."""
MOST_KEYS = 50
"""An object with more keys than this is a mapping of data, and stays whole."""


class Spool:
    """Reads records once, and gives them again as often as they are asked for."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._count = 0
        self._first_with: dict[Trait, int] = {}
        self._inner_keys: dict[str, set[str]] = {}
        for record in records:
            for trait in self._traits(record):
                self._first_with.setdefault(trait, self._count)
            self._file.write(json_line(record) + b"\n")
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Record]:
        return map(json.loads, self._lines())

    @property
    def keys(self) -> list[str]:
        """The keys of all records, as they first came."""
        return list(dict.fromkeys(trait[0] for trait in self._first_with))

    def sample(self, size: int) -> list[Record]:
        """Return records that are spread evenly, and one for every field, however rare.

        >>> Spool([{"a": 1}, {"a": 2, "b": 0}, {"a": 3}, {"a": 4}]).sample(2)
        [{'a': 1}, {'a': 2, 'b': 0}, {'a': 3}]
        """
        size = min(size, self._count)
        even = {number * self._count // size for number in range(size)}
        wanted = even | set(self._first_with.values())
        found = {at: json.loads(line) for at, line in enumerate(self._lines()) if at in wanted}
        seen = {trait for at in even for trait in self._traits(found[at])}
        chosen = even | {at for trait, at in self._first_with.items() if trait not in seen}
        return [found[at] for at in sorted(chosen)]

    def _lines(self) -> Iterator[bytes]:
        """Each reader keeps its own place."""
        place = 0
        while self._file.seek(place) == place and (lines := self._file.readlines(1 << 16)):
            place = self._file.tell()
            yield from lines

    def _traits(self, record: Record) -> list[Trait]:
        """What a sample must show: each key, with each type of value that it has."""
        traits: list[Trait] = [(key, type(value)) for key, value in record.items()]
        for key, value in record.items():
            if type(value) is dict:
                known = self._inner_keys.setdefault(key, set())
                if len(known) <= MOST_KEYS:
                    known.update(value)
                traits.extend((key, inner, type(value[inner])) for inner in value if inner in known)
        return traits
