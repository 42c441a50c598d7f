"""Joins a row of a list with the record of its detail page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from schemafilter.doubts import doubt
from schemafilter.tables.flat import as_text
from schemafilter.values.comparing import same_value

Record = dict[str, Any]

_ELLIPSIS = re.compile(r"\s*\[?(?:…|\.\.\.)\]?$")


class Joiner:
    """Decides from a few pairs which columns both pages have, and then joins any pair."""

    def __init__(self, pairs: Sequence[tuple[Record, Record]], columns: Sequence[str]) -> None:
        """``columns`` are those of the detail page."""
        self.targets: dict[str, str] = {}
        """For each column of the detail page, its name in the joined row."""
        self._renamed: dict[str, str] = {}
        self._doubted: set[str] = set()
        listed = [name for name in pairs[0][0] if not name.startswith("_")]
        for column in columns:
            values = {name: _both(pairs, name, column) for name in listed}
            twins = (name for name in listed if name not in columns and _is_twin(values[name]))
            shared = values.get(column, [])
            if column not in listed:
                self.targets[column] = next(twins, column)
            elif 2 * sum(_agree(*pair) for pair in shared) >= len(shared):
                self.targets[column] = column
            # One name for two things: the fuller keeps it, and the other gets a column too.
            elif column == "url" or sum(len(own) - len(more) for own, more in shared) >= 0:
                self.targets[column] = f"{column}_detail"
            else:
                self.targets[column], self._renamed[column] = column, f"{column}_list"

    def join(self, row: Record, detail: Record) -> Record:
        """``detail`` is empty if its page failed."""
        joined = row | {name: row[column] for column, name in self._renamed.items()}
        joined |= dict.fromkeys(self._renamed)
        for column, name in self.targets.items():
            own, more = joined.get(name), detail.get(column)
            if own and more and own != more:
                joined[name] = self._fuller(name, own, more, detail["_page"])
            else:
                joined[name] = more or joined.get(name, more)
        return joined

    def _fuller(self, name: str, own: Any, more: Any, page: str) -> Any:
        short, long = _ELLIPSIS.sub("", as_text(own)), as_text(more)
        if name not in self._doubted and not _agree(as_text(own), long):
            self._doubted.add(name)
            texts = f"the list has {short[:40]!r} and {page} has {long[:40]!r}"
            doubt(f"of {name}: {texts}. The longer is kept", page=page, field=name)
        return more if len(long) > len(short) and name != "url" else own


def _both(pairs: Sequence[tuple[Record, Record]], name: str, column: str) -> list[tuple[str, str]]:
    values = ((row.get(name), detail.get(column)) for row, detail in pairs)
    return [(as_text(own), as_text(more)) for own, more in values if own and more]


def _is_twin(values: Sequence[tuple[str, str]]) -> bool:
    """Under two names, columns are one only if they vary, and are equal but for a marked cut."""
    return len(set(values)) > 1 and all(
        own == more or (_ELLIPSIS.search(own) and _agree(own, more)) for own, more in values
    )


def _agree(first: str, second: str) -> bool:
    """Whether they are one value, or the words of one are all in a row in the other."""
    cut, whole = sorted((first, second), key=lambda text: len(_ELLIPSIS.sub("", text)))
    part, words = (" ".join(["", *re.findall(r"\w+", text.casefold())]) for text in (cut, whole))
    return part + " " * (not _ELLIPSIS.search(cut)) in words + " " or same_value(first, second)
