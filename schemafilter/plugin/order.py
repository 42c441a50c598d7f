"""Puts passes and lifts in their declared order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from typing import TypeVar

from schemafilter.errors import PluginError, unknown_name
from schemafilter.plugin.blame import Blame
from schemafilter.plugin.hooks import NOUNS
from schemafilter.plugin.parts import Lift, Pass

Part = TypeVar("Part", Pass, Lift)

SCOPES: dict[str, Sequence[str]] = {"passes": ("source", "all"), "lifts": ("any", "page", "list")}
"""In the order in which they run."""


def in_order(
    kind: str, parts: Mapping[str, Part], owners: Mapping[str, str], *, some_disabled: bool
) -> dict[str, Part]:
    """Sort by scope, then by ``after`` and ``before``; ties go by name.

    A disabled plugin is never imported, so its parts' names are not known. While there is one,
    a constraint on an unknown name is therefore dropped rather than refused.
    """
    stage = {name: SCOPES[kind].index(part.scope) for name, part in parts.items()}
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(parts, ()))
    for name, part in parts.items():
        blame = Blame(owners[name], f"register_{kind}", f"{NOUNS[kind]} {name!r}")
        pairs = [(other, name) for other in part.after] + [(name, other) for other in part.before]
        for first, second in pairs:
            other = second if first == name else first
            if other not in parts:
                if some_disabled:
                    continue
                unknown = unknown_name(NOUNS[kind], other, parts)
                raise blame.error(f"is ordered against {other!r}, but {unknown}")
            if stage[first] > stage[second]:
                raise blame.error(
                    f"puts {first!r} before {second!r}, but {kind} with the scope "
                    f"{parts[first].scope!r} run after every {NOUNS[kind]} with the scope "
                    f"{parts[second].scope!r}"
                )
            sorter.add(second, first)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " before ".join(f"{name!r} (plugin {owners[name]!r})" for name in error.args[1])
        raise PluginError(f"hook register_{kind}: the order is a cycle: {cycle}") from None

    ordered: dict[str, Part] = {}
    ready: list[tuple[int, str]] = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heappush(ready, (stage[name], name))
        _, name = heappop(ready)
        ordered[name] = parts[name]
        sorter.done(name)
    return ordered
