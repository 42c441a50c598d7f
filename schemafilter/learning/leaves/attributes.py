"""Adds types to the schema tree for the attributes that say what the text does not.

It runs after any extractor, on the chosen records, so attributes never sway the choice of records.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from schemafilter.learning.leaves.attribute_values import Offer, offers_of
from schemafilter.pages.addresses import address_in
from schemafilter.pages.attributes import ICON, LARGEST_SOURCE
from schemafilter.pages.furniture import Furniture
from schemafilter.pages.nodes import Node
from schemafilter.schema.types import Instance, Kind, SchemaType

USUAL = 0.3
"""An attribute that fewer records have belongs to an advert or a control."""
MOST_ON_A_PAGE = 3
"""For a record that is a whole page, whose scripts leave attributes everywhere."""
FEW_ICONS = 8
"""A column with more different pictures than this shows things, such as flags, and not signs."""

_GRADES = re.compile(r"\d+|zero|one|two|three|four|five|half", re.IGNORECASE)


class _Found(NamedTuple):
    instance: Instance
    offer: Offer


def add_attributes(records: SchemaType, *, is_list: bool, everything: bool = False) -> None:
    """With ``everything``, any attribute that varies is added, and the caller chooses."""
    basics = [one for one in records.walk() if one.kind is Kind.BASIC and one.instances]
    for one in basics:
        _prefer_largest(one)
    in_runs = {
        node for one in basics for i in one.instances if len(i.nodes) > 1 for node in i.nodes
    }
    lists = [one for one in records.walk() if one is not records and _repeats(one)]
    inner = {node for one in lists for instance in one.instances for node in instance.nodes}
    read = {(i.nodes[0], i.attribute) for one in basics for i in one.instances if i.attribute}
    furniture, room = Furniture(), MOST_ON_A_PAGE
    for scope in (records, *lists):
        is_record = is_list and scope is records
        groups = _by_place(scope, in_runs | inner, everything=everything)
        for found in _worth_keeping(groups, scope, is_record=is_record, everything=everything):
            if (found[0].instance.nodes[0], found[0].offer.attribute) in read:
                continue  # The extractor has it already.
            if not is_list and not everything:
                if not room or furniture.worth(found[0].instance.nodes[0]) < 1:
                    continue
                room -= 1
            _insert(found, scope)


def _repeats(one: SchemaType) -> bool:
    return one.kind is Kind.SET and len({i.parent for i in one.instances}) < len(one.instances)


def _prefer_largest(one: SchemaType) -> None:
    """Read an image from its ``srcset``, if that offers a larger one than its ``src``."""
    if not all(instance.attribute == "src" for instance in one.instances):
        return
    if any(address_in(i.nodes[0].element, LARGEST_SOURCE) != i.text for i in one.instances):
        one.instances = [
            Instance(i.page, i.nodes, i.parent, attribute=LARGEST_SOURCE) for i in one.instances
        ]


def _by_place(scope: SchemaType, closed: set[Node], *, everything: bool) -> list[list[_Found]]:
    """Group the attributes of the elements that have the same place in each instance."""
    groups: dict[Hashable, list[_Found]] = defaultdict(list)
    for instance in scope.instances:
        for place, node in _places(instance.nodes, closed):
            for offer in offers_of(node, everything=everything):
                value = instance.child(node, attribute=offer.attribute)
                if value.text:
                    groups[place, offer.attribute].append(_Found(value, offer))
    return list(groups.values())


def _places(tops: Sequence[Node], closed: set[Node]) -> Iterator[tuple[int, Node]]:
    """Yield each element with a number for the way to it: tags, first classes and positions."""
    elements = [node for node in tops if not node.is_text]
    stack = [(at, node) for at, node in reversed(list(enumerate(elements)))]
    while stack:
        place, node = stack.pop()
        yield place, node
        seen: Counter[Hashable] = Counter()
        below = []
        for child in node.children:
            if not child.is_text and child not in closed:
                role = _GRADES.sub("", child.classes[0]) if child.classes else ""
                step = (child.tag, child.column if child.tag in ("td", "th") else role)
                seen[step] += 1
                below.append((hash((place, step, seen[step])), child))
        stack += reversed(below)


def _worth_keeping(
    groups: Sequence[list[_Found]], scope: SchemaType, *, is_record: bool, everything: bool
) -> Iterator[list[_Found]]:
    """Yield at most one group for each meaning, such as the rating, the best filled first."""
    total, meanings, seen = len(scope.instances), Counter[str](), set()
    for found in sorted(groups, key=lambda found: -len(found)):
        offer, values = found[0].offer, tuple(one.instance.text for one in found)
        if offer.attribute == ICON:
            if _is_a_column_of_icons(found):
                yield found
            continue
        is_new = 2 * sum(one.offer.is_new for one in found) > len(found)
        varies = len(set(values)) > 1 or (
            offer.may_be_constant and is_record and len(found) == total
        )
        if not varies or values in seen:
            continue
        if offer.is_identifier and not (is_record and _identify(values, total)):
            is_new = False
        is_wanted = everything and (is_new or not all(map(_is_in_the_text, found[:20])))
        has_room = meanings[offer.name] < 1 + (offer.attribute == "datetime")  # Start and end.
        if is_wanted or (is_new and len(found) >= USUAL * total and has_room):
            meanings[offer.name] += 1
            seen.add(values)
            yield found


def _is_in_the_text(one: _Found) -> bool:
    return one.instance.parent is not None and one.instance.text in one.instance.parent.text


def _identify(values: Sequence[str], total: int) -> bool:
    """Whether nearly every record has its own value, which is more than its place in the list."""
    steps = [int(b) - int(a) for a, b in pairwise(values) if f"{a}{b}".isdecimal()]
    is_a_place = values[0] in ("0", "1") and steps.count(1) >= 0.8 * (len(values) - 1)
    return len(set(values)) >= 0.8 * total and not is_a_place


def _is_a_column_of_icons(found: Sequence[_Found]) -> bool:
    cells = [one.instance.nodes[0] for one in found]
    icons = [one.instance.text for one, cell in zip(found, cells, strict=True) if not cell.text]
    links = {node.get("href") for cell in cells for node in cell.walk() if node.tag == "a"}
    is_a_control = len(links) > 1 or any(n.tag == "button" for c in cells for n in c.walk())
    is_filled = len(icons) >= USUAL * len(cells)
    repeats_the_row = 2 * sum(_is_in_the_text(one) for one in found) > len(found)
    return is_filled and not is_a_control and (_are_signs(icons) or not repeats_the_row)


def _are_signs(labels: Sequence[str]) -> bool:
    return len(set(labels)) <= min(FEW_ICONS, len(labels) - 1)


def _insert(found: Sequence[_Found], scope: SchemaType) -> None:
    """Put the new type among the scope's children, in page order."""
    first = found[0]
    instances = [one.instance for one in found]
    if first.offer.attribute == ICON:
        are_signs = _are_signs([one.text for one in instances if not one.nodes[0].text])
        _remove_types_in({one.nodes[0] for one in instances}, scope, with_images=are_signs)
    order = first.instance.page.order if first.instance.page else {}

    def is_later(one: SchemaType) -> bool:
        here = (i for i in one.instances if i.nodes and first.instance.parent in [*i.lineage()])
        return any(order[i.nodes[0]] > order[first.instance.nodes[0]] for i in here)

    at = next((at for at, one in enumerate(scope.children) if is_later(one)), len(scope.children))
    scope.children.insert(at, SchemaType(Kind.BASIC, instances, name=first.offer.name or None))


def _remove_types_in(cells: set[Node], scope: SchemaType, *, with_images: bool) -> None:
    """The cell's one value stands for the icons' addresses and for any text in their place."""
    for parent in list(scope.walk()):
        parent.children = [
            one
            for one in parent.children
            if one.kind is not Kind.BASIC
            or (not with_images and any(i.attribute for i in one.instances))
            or not all(
                i.nodes and not cells.isdisjoint((i.nodes[0], *i.nodes[0].ancestors()))
                for i in one.instances
            )
        ]
