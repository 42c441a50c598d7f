"""Short paths to the elements that hold the records."""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.exporting.dialects import Plain, literal
from schemafilter.exporting.predicates import by_preference
from schemafilter.wrapper.model import Ancestor

NAMED_STEPS = 3
"""This many steps with classes set a list apart from others."""


def path_to(path: Sequence[Ancestor], dialect: Plain) -> str:
    """Start at the nearest id, and skip what the layout puts between it and the list."""
    named = [at for at, step in enumerate(path) if at and (step.id or by_preference(step.classes))]
    counted = [at for at, step in enumerate(path) if at and step.nth is not None]
    anchors = [at for at in named if path[at].id]
    start = anchors[-1] if anchors else named[-NAMED_STEPS:][0] if named else 0
    kept = {start, *(at for at in named[-NAMED_STEPS:] if at > start)}
    kept.update(range(named[-1] if named else 0, len(path)))
    for at in counted:
        kept.update(range(max((one for one in named if one < at), default=0), at + 1))
    xpath = ""
    for at in sorted(kept):
        if at - 1 not in kept:
            xpath += "//"
        elif (path[at - 1].tag, path[at].tag) == ("table", "tr"):
            xpath += dialect.to_rows(has_inner_table=any(one.tag == "table" for one in path[at:]))
        else:
            xpath += "/"
        xpath += _step(path[at], dialect) if at else "body"
    return xpath


def _step(step: Ancestor, dialect: Plain) -> str:
    roles = by_preference(step.classes)[: 1 if step.nth is None else None]
    tests = [f"@id={literal(step.id)}"] if step.id else list(map(dialect.has_role, roles))
    if step.nth is not None:
        tests.append(str(step.nth + 1))
    return dialect.node(step.tag) + "".join(f"[{test}]" for test in tests)
