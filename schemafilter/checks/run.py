"""One run of a scraper, summed up in constant memory as its records go by."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Any
from zlib import crc32

import msgspec

from schemafilter.errors import InputError

# Every fault is a share of the values, and this many records measure a share to about 2 points.
SAMPLE_RECORDS = 1000
# Up to this many different records, repeats are counted exactly. Beyond, to within 1%.
MOST_HASHES = 50_000

Row = dict[str, list[str]]
"""A record as the texts of each field that has any. Nested fields are ``a.b`` and ``a[].b``."""

_SEQUENCES = (list, tuple)
_encode = msgspec.msgpack.Encoder(enc_hook=str).encode

_WHOLE_NUMBER = re.compile(r"-?\d+\.0")
_PYTHON_LIST = re.compile(r"""\[['"].*['"]\]""")
_PYTHON_COMMA = re.compile(r"""['"], ['"]""")


class Run:
    """Counts records, filled fields and repeats, and keeps a random sample for the rest."""

    def __init__(self, records: Iterable[Mapping[str, Any]] = ()) -> None:
        self.count = 0
        self.filled: dict[str, int] = {}
        """For every field that has come up, empty or not, how often it had a value."""
        self.lists: set[str] = set()
        self._objects: Counter[str] = Counter()
        self._sample: list[list[tuple[str, Any]]] = []
        self._random = Random(0).random
        self._hashes: set[int] = set()
        self._hash_step = 1
        self.digest = 0
        """The same for two runs of the same records, in any order."""
        self.records: list[Mapping[str, Any]] = []
        """The sample, as it was given."""
        for record in records:
            self.add(record)

    def add(self, record: Mapping[str, Any]) -> list[tuple[str, Any]]:
        """Count a record, and return its values with their fields' names."""
        leaves: list[tuple[str, Any]] = []
        try:
            self._walk(record, "", leaves)
        except (AttributeError, TypeError, RecursionError) as error:
            raise InputError(
                f"record {self.count + 1} is not a dict with text keys, or is nested too deeply"
            ) from error
        self.count += 1
        self._remember(digest := _digest(leaves))
        self.digest = (self.digest + digest) % 2**32
        if len(self._sample) < SAMPLE_RECORDS:
            self._sample.append(leaves)
            self.records.append(record)
        elif (place := int(self._random() * self.count)) < SAMPLE_RECORDS:
            self._sample[place], self.records[place] = leaves, record
        return leaves

    def _walk(self, holder: Mapping[str, Any], prefix: str, leaves: list[tuple[str, Any]]) -> None:
        filled = self.filled
        for key, value in holder.items():
            name = prefix + key
            if name[:1] == "_":
                continue
            if isinstance(value, str):
                has_value = bool(value.strip())
            elif isinstance(value, dict):
                self._walk(value, name + ".", leaves)
                continue
            elif isinstance(value, _SEQUENCES):
                before = len(leaves)
                self._walk_list(value, name, leaves)
                filled[name] = filled.get(name, 0) + (len(leaves) > before)
                continue
            else:
                has_value = value is not None and value == value  # pandas has NaN for None.
            if has_value:
                leaves.append((name, value))
            filled[name] = filled.get(name, 0) + has_value

    def _walk_list(self, items: Iterable[Any], name: str, leaves: list[tuple[str, Any]]) -> None:
        self.lists.add(name)
        for item in items:
            if isinstance(item, dict):
                self._objects[name] += 1
                self._walk(item, name + "[].", leaves)
            elif isinstance(item, _SEQUENCES):
                self._walk_list(item, name, leaves)
            elif item is not None and str(item).strip():
                leaves.append((name, item))

    def _remember(self, digest: int) -> None:
        """Keep every nth hash. Copies of a record share a hash, so they stay or go together."""
        if digest % self._hash_step == 0:
            self._hashes.add(digest)
            if len(self._hashes) > MOST_HASHES:
                self._hash_step *= 2
                self._hashes = {kept for kept in self._hashes if kept % self._hash_step == 0}

    @property
    def repeats(self) -> int:
        """How many records are copies of an earlier one."""
        return max(self.count - len(self._hashes) * self._hash_step, 0)

    def chances(self, name: str) -> int:
        """How often the field could have had a value: once per record, or per item of its list."""
        holder, nested, _ = name.rpartition("[].")
        return self._objects[holder] if nested else self.count

    def sample(self) -> list[tuple[Row, int]]:
        """The different records of the sample, each with the number of its copies."""
        copies = Counter(tuple(_texts(leaves)) for leaves in self._sample)
        sample = []
        for pairs, count in copies.items():
            row: Row = {}
            for name, text in pairs:
                row.setdefault(name, []).append(text)
            sample.append((row, count))
        return sample


def _digest(leaves: list[tuple[str, Any]]) -> int:
    """Unlike ``hash``, this is the same in every process."""
    try:
        return crc32(_encode(leaves))
    except (UnicodeError, OverflowError):  # A lone surrogate, or a huge number.
        return crc32(ascii(leaves).encode())


def _texts(leaves: list[tuple[str, Any]]) -> Iterator[tuple[str, str]]:
    """Spell values alike whether they came from JSON or went through a spreadsheet."""
    for name, value in leaves:
        text = str(value).strip()
        if _PYTHON_LIST.fullmatch(text):
            yield from ((name, item) for item in _PYTHON_COMMA.split(text[2:-2]) if item)
        elif text in ("True", "False", "TRUE", "FALSE"):
            yield name, text.lower()
        else:
            yield name, text[:-2] if _WHOLE_NUMBER.fullmatch(text) else text
