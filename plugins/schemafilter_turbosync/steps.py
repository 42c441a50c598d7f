"""Writes down one source's merges and splits as steps, and tries them on its sample."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from schemafilter import Change, Columns, Instance, Join, Kind, SchemaType, Source, Split, Strip
from schemafilter_turbosync.cues import cues_for
from schemafilter_turbosync.decoder import Recut
from schemafilter_turbosync.layout import Layout

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*]")


class Recipe:
    def __init__(self, source: Source, layout: Layout, at: int) -> None:
        self.source, self.layout = source, layout
        fields = layout.tables[at].fields
        self.names = [field.name for field in fields]
        """Of the fields as they are now."""
        self.changes: list[Change] = []
        self._types = dict(zip(self.names, source.root.children, strict=True))
        self._ids = {name: child.id for name, child in self._types.items()}
        rows = zip(*(field.texts for field in fields), strict=True)
        self._sample: list[dict[str, Any]] = [dict(zip(self.names, r, strict=True)) for r in rows]

    def id_of(self, name: str) -> str:
        return self._ids[name]

    def example(self, name: str) -> str:
        return next((record[name] for record in self._sample if record[name]), "")

    def follow(self, move: Recut) -> None:
        old = self.names[move.at : move.at + move.width]
        steps: list[Join | Split | Strip] = [Join(tuple(old))] if move.width > 1 else []
        new, action, what = old[:1], "merge", f"merged {' and '.join(old)}"
        if move.cut:
            new = old if move.width > 1 else [old[0], self._fresh_name(old[0])]
            cues = cues_for(self.layout, move.whole, move.cut)
            steps.append(Split(old[0], (new[0], new[1]), cues))
            done = f"split {old[0]} into" if move.width == 1 else "moved the boundary between"
            rule = next(reversed(cues)) if 0 < len(cues) <= 2 else "by the words around the cut"
            action, what = "split", f"{done} {new[0]} and {new[1]} ({rule})"
        self.names[move.at : move.at + move.width] = new
        self._do(steps, action, what, old, new, gain=round(float(move.gain), 1))

    def join(self, names: Sequence[str]) -> str:
        """Return the one field that holds all of these."""
        if len(names) > 1:
            what = f"merged {' and '.join(names)}, which the matcher put in one column"
            self._do([Join(tuple(names))], "merge", what, names, names[:1])
        return names[0]

    def strip(self, name: str, label: str) -> None:
        texts = [record[name] for record in self._sample if record[name]]
        is_cut_off = name not in self._types and bool(texts)
        step = Strip(name, label, is_cut_off and all(map(_BRACKETED.fullmatch, texts)))
        if any((record[name] or None) != step.apply(record)[name] for record in self._sample):
            what = f"the label {label!r}" if label else "stray separators"
            self._do([step], "strip", f"took {what} off {name}", [name], [name])

    def finish(self, columns: dict[str, str | None]) -> None:
        """Give the source its columns, in its steps and in its tree."""
        self.source.steps.append(Columns(columns))
        root = self.source.root
        root.children = [self._type(field, column) for column, field in columns.items()]

    def _type(self, field: str | None, column: str) -> SchemaType:
        if field in self._types:
            self._types[field].name = column
            return self._types[field]
        if field is None:
            return SchemaType(Kind.BASIC, name=column)
        pairs = zip(self.source.root.instances, self._sample, strict=True)
        instances = [
            Instance(parent=parent, text=record[field]) for parent, record in pairs if record[field]
        ]
        return SchemaType(Kind.BASIC, instances, id=self._ids[field], name=column)

    def _do(
        self,
        steps: Sequence[Join | Split | Strip],
        action: str,
        what: str,
        old: Sequence[str],
        new: Sequence[str],
        **evidence: float,
    ) -> None:
        before = self._sample
        for step in steps:
            self.source.steps.append(step)
            self._sample = list(map(step.apply, self._sample))
        examples = [
            ([was[name] or "" for name in old], [other[name] or "" for name in new])
            for was, other in zip(before, self._sample, strict=True)
        ]
        was, now = max(examples, key=lambda pair: (pair[0] != pair[1], all(pair[0] + pair[1])))
        types = tuple(self._ids[name] for name in old)
        for name in old:
            self._types.pop(name, None)
        for name in new:
            self._ids.setdefault(name, _unused(types[0], self._ids.values()))
        into = tuple(self._ids[name] for name in new)
        facts = {"before": was, "after": now, **evidence}
        self.changes.append(Change(action, types, into, what, facts, self.source.name))

    def _fresh_name(self, name: str) -> str:
        return _unused(name, self._ids)


def _unused(stem: str, taken: Collection[str]) -> str:
    return next(name for number in count(2) if (name := f"{stem}.{number}") not in taken)
