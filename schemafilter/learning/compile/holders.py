"""Short selectors for the elements that hold the records."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from schemafilter.align.siblings import holder_of
from schemafilter.learning.compile.picks import by_trust
from schemafilter.pages.nodes import Node
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.apply.selecting import compiled
from schemafilter.wrapper.model import Ancestor, Pick
from schemafilter.wrapper.selectors.spelling import CHILD, DESCENDANT, Path, Plain, either, joined

NAMED_STEPS = 3
"""This many steps with classes set a list apart from others."""

_THROUGH_A_BODY = Path("/tbody/", " > tbody > ")


def holders_of(reader: Reader, readings: Sequence[Reading]) -> tuple[Path, list[list[Node]]]:
    """Return the shortest selector that finds no other lists, and what it finds on each page."""
    pages = [reading.page for reading in readings if reading.page]
    needed = {holder_of(record.nodes[0]) for reading in readings for record in reading.found}
    allowed = needed.union(*map(reader.finder.containers, pages))
    for is_short in True, False:
        paths = reader.data.locator.paths
        selector = either(way for path in paths for way in _ways(path, is_short=is_short))
        found = [list(map(page.node_of, compiled(selector.xpath)(page.root))) for page in pages]
        if needed <= {holder for holders in found for holder in holders} <= allowed:
            break
    return selector, found


def _ways(path: Sequence[Ancestor], *, is_short: bool) -> list[Path]:
    """Spell a path, with and without the ``tbody`` that its last table may have."""
    kept = _telling(path) if is_short else set(range(len(path)))
    last_row = max((at for at, step in enumerate(path) if step.tag == "tr"), default=0)
    choices: list[list[Path]] = []
    for at in sorted(kept):
        if at - 1 not in kept:
            joints = [DESCENDANT if choices else Path("//", "")]
        elif path[at - 1].tag != "table":
            joints = [CHILD]
        else:
            joints = [CHILD, _THROUGH_A_BODY] if at == last_row else [DESCENDANT]
        choices.append([joined(joint, _step(path[at], is_short=is_short)) for joint in joints])
    return [joined(*steps) for steps in product(*choices)]


def _telling(path: Sequence[Ancestor]) -> set[int]:
    """Start at the nearest id, and skip what the layout puts between it and the list."""
    named = [at for at, step in enumerate(path) if at and (step.id or _roles(step))]
    anchors = [at for at in named if path[at].id]
    start = anchors[-1] if anchors else named[-NAMED_STEPS:][0] if named else 0
    kept = {start, *(at for at in named[-NAMED_STEPS:] if at > start)}
    kept.update(range(named[-1] if named else 0, len(path)))
    for counted in (at for at, step in enumerate(path) if at and step.nth is not None):
        kept.update(range(max((at for at in named if at < counted), default=0), counted + 1))
    return kept


def _roles(step: Ancestor) -> list[str]:
    return by_trust(f".{role}" for role in step.classes)


def _step(step: Ancestor, *, is_short: bool) -> Path:
    roles = _roles(step)[: 1 if is_short and step.nth is None else None]
    traits = [] if step.tag == "body" else [f"#{step.id}"] if step.id else roles
    place = None if step.nth is None else (step.nth, step.nth + 1, 1)
    return Plain().step(Pick(tag=step.tag, has=traits, slice=place))
