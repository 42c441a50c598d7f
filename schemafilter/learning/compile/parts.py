"""Describes each part of a template by what its instances have in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from schemafilter.align.evidence import Label, form_of, label_of
from schemafilter.align.siblings import inside_of, labels_along, table_headers
from schemafilter.pages.nodes import TEXT, Node, text_of
from schemafilter.wrapper.model import Part

EXAMPLES = 24
"""How many instances of a part are looked at for its form and its inside."""
ROW_TEXTS = 12
"""An element with more texts than this is a section: what it opens with may be an accident."""
MOST_ROLES = 16

_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary"})


@dataclass(eq=False)
class Member:
    """One instance of a part: an element, or a run of text."""

    sample: int
    tag: str
    nodes: tuple[Node, ...]
    types: Mapping[str, int]
    """The types that have instances in it, and how many levels down."""


def describe_parts(
    groups: list[list[Member]], sequences: list[list[Member]], repeated: Container[Node]
) -> list[Part]:
    samples = sum(map(bool, sequences))
    parts = [_describe(members, samples) for members in groups]
    tags = Counter(part.tag for part in parts)
    for part, members in zip(parts, groups, strict=True):
        part.repeats = part.repeats or any(member.nodes[0] in repeated for member in members)
        if part.tag != TEXT:
            seen = Counter(one for m in _spread(members) for one in inside_of(m.nodes[0]))
            usual = _usual(seen, len(_spread(members)))
            part.inside = " ".join(usual) if tags[part.tag] > 1 or len(usual) > 2 else ""
    if not any(members[0].nodes[0].header is not None for members in groups):
        _add_labels(parts, groups, sequences)
    _add_columns(parts, groups)
    return parts


def drop_needless_evidence(parts: list[Part], useful: list[Part]) -> None:
    """Keep a label only where markup alone could mislead: it costs time on every page."""
    tags = {part.tag for part in useful}
    is_useful = {id(part) for part in useful}
    for part in parts:
        is_contested = part.tag in tags and _has_rival(part, parts)
        if not is_contested and not (part.strict and id(part) in is_useful):
            part.strict = False
            part.after = part.after if part.column is not None else ""
    named = {part.after for part in parts}
    for part in parts:
        if not (
            part.strict or part.label in named or (part.tag in tags and _has_rival(part, parts))
        ):
            part.label = ""
        if id(part) not in is_useful and part.tag not in tags:
            part.inside = part.form = ""


def _spread(members: list[Member]) -> list[Member]:
    return members[:: len(members) // EXAMPLES + 1]


def _usual(seen: Counter[str], total: int) -> list[str]:
    return sorted(name for name, count in seen.items() if 2 * count >= total)[: 2 * MOST_ROLES]


def _describe(members: list[Member], samples: int) -> Part:
    holders = len({member.sample for member in members})
    part = Part(tag=members[0].tag, share=round(holders / samples, 2))
    part.repeats = holders < len(members)
    forms = Counter(form_of(text_of(m.nodes)) for m in _spread(members) if _is_small(m.nodes))
    part.form = forms.most_common(1)[0][0] if forms else ""
    if part.tag == TEXT:
        return part
    roles = Counter(role for member in members for role in member.nodes[0].roles)
    part.classes = _usual(roles, len(members) + 1)
    rarer = sorted(roles.keys() - part.classes, key=lambda role: (-roles[role], role))
    part.also = sorted(rarer[:MOST_ROLES])
    ids = {member.nodes[0].get("id") for member in members}
    if len(ids) == 1 and (len(members) > 1 or samples == 1):
        part.id = ids.pop() or ""
    return part


def _is_small(nodes: Iterable[Node]) -> bool:
    texts = (node for top in nodes for node in top.walk() if node.is_text)
    return next(islice(texts, ROW_TEXTS, None), None) is None


def _shared_label(members: list[Member]) -> Label | None:
    first = label_of(members[0].nodes)
    if first is None:
        return None
    for member in members[1:]:
        label = label_of(member.nodes)
        if (label is None and member.types) or (label and label.text != first.text):
            return None
    return first


def _add_labels(
    parts: list[Part], groups: list[list[Member]], sequences: list[list[Member]]
) -> None:
    labels = [_shared_label(members) for members in groups]
    recurs = any(label and len(members) > 1 for label, members in zip(labels, groups, strict=True))
    lone: dict[str, bool] = {}
    headings: set[str] = set()
    for part, label, members in zip(parts, labels, groups, strict=True):
        if label is None:
            continue
        node = members[0].nodes[0]
        is_marked = label.has_colon or node.tag in ("dt", "th")
        is_row = not label.is_alone and _has_rival(part, parts)
        if len(members) > 1 or (recurs and (is_marked or is_row)):
            part.label = label.text
            is_titled = _is_small(members[0].nodes) or _opens_with_heading(node)
            part.strict = is_titled and (is_marked or is_row)
            if label.is_alone:
                lone[label.text] = is_marked
                headings.update([label.text] * _opens_with_heading(node))
    if not lone:
        return
    under: dict[Member, str] = {}
    for members in sequences:
        found = labels_along([member.nodes for member in members], lone.__contains__)
        under.update(zip(members, (after for _, after in found), strict=True))
    is_first_under = set()
    for part, members in zip(parts, groups, strict=True):
        afters = {under[member] for member in members}
        if len(afters) == 1 and (after := afters.pop()) in lone and not part.strict:
            part.after = after
            is_value = after not in is_first_under
            # A caption that happens to stand before half of the page does not name it.
            is_named = after in headings or _is_small(members[0].nodes)
            is_needed = lone[after] or (is_named and _has_rival(part, parts))
            part.strict = is_value and is_needed and not part.label
            is_first_under.add(after)


def _opens_with_heading(node: Node) -> bool:
    first = next((one for one in node.walk() if one.is_text), None)
    return first is not None and any(one.tag in _HEADINGS for one in islice(first.ancestors(), 3))


def _has_rival(part: Part, parts: Sequence[Part]) -> bool:
    """Whether a sibling has the same markup, so that only a label or the order tells them apart."""
    return not part.id and any(
        other is not part and other.tag == part.tag and other.classes == part.classes
        for other in parts
    )


def _add_columns(parts: list[Part], groups: list[list[Member]]) -> None:
    headers_above = cache(table_headers)
    for part, members in zip(parts, groups, strict=True):
        if part.tag not in ("td", "th") or part.repeats or part.strict:
            continue
        cells = [member.nodes[0] for member in members]
        columns = {cell.column for cell in cells}
        if cells[0].header is not None:
            headers = {cell.header for cell in cells}
            part.column, part.after = cells[0].column, cells[0].header * (len(headers) == 1)
        elif len(columns) == 1 and (row := cells[0].parent):
            part.column = columns.pop()
            part.after = headers_above(row).get(part.column or 0, "") or part.after
