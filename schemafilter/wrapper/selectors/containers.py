"""Short paths to the elements that hold the records."""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.wrapper.model import Ancestor
from schemafilter.wrapper.selectors.css import Path, spelt, step_to, with_tag
from schemafilter.wrapper.selectors.dialects import Plain, literal
from schemafilter.wrapper.selectors.predicates import by_preference

NAMED_STEPS = 3
"""This many steps with classes set a list apart from others."""


def path_to(path: Sequence[Ancestor], dialect: Plain) -> Path:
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
    css: list[str | None] = []
    for at in sorted(kept):
        if at - 1 not in kept:
            xpath += "//"
            css.append(" " if css else "")
        elif (path[at - 1].tag, path[at].tag) == ("table", "tr"):
            has_inner_table = any(one.tag == "table" for one in path[at:])
            xpath += dialect.to_rows(has_inner_table=has_inner_table)
            css.append(dialect.css_to_rows(has_inner_table=has_inner_table))
        else:
            xpath += "/"
            css.append(" > ")
        step = _step(path[at], dialect) if at else Path("body", "body")
        xpath += step.xpath
        css.append(step.css)
    return Path(xpath, spelt(*css))


def _step(step: Ancestor, dialect: Plain) -> Path:
    roles = by_preference(step.classes)[: 1 if step.nth is None else None]
    tests = [f"@id={literal(step.id)}"] if step.id else list(map(dialect.has_role, roles))
    css = with_tag(step.tag) and step_to(Ancestor(tag=step.tag, id=step.id, classes=roles))
    if step.nth is not None:
        css = None if tests else spelt(css, f":nth-of-type({step.nth + 1})")
        tests.append(str(step.nth + 1))
    return Path(dialect.node(step.tag) + "".join(f"[{test}]" for test in tests), css)
