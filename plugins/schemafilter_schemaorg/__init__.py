"""The built-in vocabulary: schema.org's common properties, with their labels in many languages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from schemafilter import Term, Vocabulary, hookimpl

_LISTS = ("synonyms", "labels", "hints", "unlike")
"""In the files these are written as one text, with commas between the phrases."""


class _Terms(Sequence[Term]):
    """Reads the files on first use, since only ``--fields`` needs them."""

    @cached_property
    def _read(self) -> list[Term]:
        return [term for file in sorted(Path(__file__).parent.glob("*.toml")) for term in _in(file)]

    def __getitem__(self, index: Any) -> Any:
        return self._read[index]

    def __len__(self) -> int:
        return len(self._read)


def _in(file: Path) -> Iterator[Term]:
    import tomllib

    for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items():
        entry.update({key: _phrases(entry[key]) for key in _LISTS if key in entry})
        choices = {value: _phrases(said) for value, said in entry.pop("choices", {}).items()}
        yield Term(name, **entry, choices=choices)


def _phrases(text: str) -> list[str]:
    return [" ".join(one.split()) for one in text.split(",")]


@hookimpl
def register_vocabularies() -> list[Vocabulary]:
    return [Vocabulary("schema.org", _Terms(), priority=-1)]
