"""Puts passes in their declared order."""

from __future__ import annotations

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush

from schemafilter.errors import PluginError, unknown_name
from schemafilter.plugin.blame import Blame
from schemafilter.plugin.parts import Pass


def order_passes(
    passes: Mapping[str, Pass], owners: Mapping[str, str], *, some_disabled: bool
) -> dict[str, Pass]:
    """Sort by ``after`` and ``before``; passes over one source go first, and ties go by name.

    A disabled plugin is never imported, so its passes' names are not known. While there is one,
    a constraint on an unknown name is therefore dropped rather than refused.
    """
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(passes, ()))
    for name, one in passes.items():
        blame = Blame(owners[name], "register_passes", f"pass {name!r}")
        pairs = [(other, name) for other in one.after] + [(name, other) for other in one.before]
        for first, second in pairs:
            other = second if first == name else first
            if other not in passes:
                if some_disabled:
                    continue
                unknown = unknown_name("pass", other, passes)
                raise blame.error(f"is ordered against {other!r}, but {unknown}")
            if (passes[first].scope, passes[second].scope) == ("all", "source"):
                raise blame.error(
                    f"puts {first!r} before {second!r}, but passes with the scope 'all' "
                    "run after every pass with the scope 'source'"
                )
            sorter.add(second, first)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " before ".join(f"{name!r} (plugin {owners[name]!r})" for name in error.args[1])
        raise PluginError(f"hook register_passes: the order is a cycle: {cycle}") from None

    ordered: dict[str, Pass] = {}
    ready: list[tuple[bool, str]] = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heappush(ready, (passes[name].scope == "all", name))
        _, name = heappop(ready)
        ordered[name] = passes[name]
        sorter.done(name)
    return ordered
