"""Leaves out what a person would not keep: labels, boilerplate and duplicates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from schemafilter.align.evidence import has_words
from schemafilter.learning.fields.leaves import Leaf, leads_in
from schemafilter.learning.naming.class_names import is_called_a_fact
from schemafilter.pages.furniture import MARGIN, Furniture
from schemafilter.schema.types import Instance
from schemafilter.text.labels import unit_of

PAGE_FIELDS = 70
"""The most texts that a whole-page record keeps; the rest is the site around the record."""
PAGE_ADDRESSES = 8
MAIN_FACTS = 10
"""So many texts from the heading on count double."""
STRAY = 0.2
"""Below this worth a field is an accident of one page, or a marginal box."""
VARYING = 0.3
"""The least that a place is worth if its text changes from page to page, as no menu's does."""
ALWAYS = 0.92
"""Fixed text in fewer records than this is a badge, which says something about those records."""

_CONTROLS = frozenset({"label", "button", "th", "dt"})


def select(leaves: Sequence[Leaf], *, is_list: bool) -> list[Leaf]:
    furniture = Furniture()
    data = [leaf for leaf in leaves if _is_data(leaf, is_list)]
    for leaf in data:
        leaf.worth = _worth(leaf, furniture, is_list)
    data = _without_duplicates([leaf for leaf in data if leaf.worth > 0])
    if is_list:
        return data
    data = _without_echoes(_without_lone_constants(data))
    for leaf in _near_the_heading(data):
        leaf.worth *= 2
    # The parts of a list's elements stay or go together.
    best: dict[object, float] = defaultdict(float)
    for leaf in data:
        group = leaf.lists[-1] if leaf.lists else leaf
        best[group] = max(best[group], leaf.worth)
    worth = {leaf: best[leaf.lists[-1] if leaf.lists else leaf] for leaf in data}
    ranked = sorted((leaf for leaf in data if worth[leaf] >= STRAY), key=lambda leaf: -worth[leaf])
    texts = [leaf for leaf in ranked if leaf.kind == "text"][:PAGE_FIELDS]
    addresses = [leaf for leaf in ranked if leaf.kind != "text"][:PAGE_ADDRESSES]
    kept = {*texts, *addresses}
    return [leaf for leaf in data if leaf in kept]


def _is_data(leaf: Leaf, is_list: bool) -> bool:
    if leaf.is_label or not any(map(has_words, leaf.values)):
        return False
    if not leaf.is_constant:
        return True
    if leaf.kind != "text" or leaf.lists or _awaits_a_value(leaf.values[0]):
        return False
    is_short = len(leaf.values[0]) < 60
    is_labelled = leaf.label and is_short and leaf.element.tag not in _CONTROLS
    if leaf.header or leaf.element.get("itemprop") or is_labelled:
        return True
    is_link = any(one.tag in ("a", "button") for one in (leaf.element, leaf.element.parent) if one)
    is_fact = not is_link and is_called_a_fact(leaf.element)
    if not is_list:
        return is_fact and is_short and leaf.fill == 1 and Furniture().worth(leaf.element) == 1
    if is_fact or leaf.fill < ALWAYS or unit_of(leaf.values):
        return True
    return leaf.value_kind() in ("price", "date", "rating")


def _awaits_a_value(text: str) -> bool:
    """A label is no badge, even in the records where nothing follows it."""
    return text.endswith((":", "：")) or leads_in(text)


def _worth(leaf: Leaf, furniture: Furniture, is_list: bool) -> float:
    """How much a field is wanted; 0 is not at all."""
    element = leaf.element
    near = (element, element.parent or element)
    is_named = bool(leaf.label or leaf.header) or any(one.get("itemprop") for one in near)
    is_heading = _is_heading(leaf)
    if element.hidden and element.is_inline and not is_named:
        return 0.0
    if is_list:
        return leaf.fill * (0.5 if furniture.is_hidden(element) else 1.0) * (1 + is_named)
    place = max(furniture.worth(element), MARGIN * is_named, is_heading)
    variety = len(set(leaf.cells.values())) / len(leaf.cells)
    if len(leaf.cells) > 2 and variety > 0.5 and leaf.kind == "text":
        place = max(place, VARYING)
    return (
        place
        * leaf.fill**2
        * (0.5 + variety)
        * (1 + is_named + 3 * is_heading + 0.5 * (leaf.kind == "image"))
        * (0.7 if len(leaf.lists) > 1 else 1.0)
    )


def _near_the_heading(leaves: list[Leaf]) -> list[Leaf]:
    """The main facts follow the heading, often without a label: who made it, where, and when."""
    texts = [leaf for leaf in leaves if leaf.kind == "text"]
    start = next((at for at, leaf in enumerate(texts) if _is_heading(leaf)), len(texts))
    return texts[start : start + MAIN_FACTS]


def _without_lone_constants(leaves: list[Leaf]) -> list[Leaf]:
    """Labelled text that never varies is data among labelled rows that do; elsewhere, a form."""
    texts = [leaf for leaf in leaves if leaf.kind == "text"]
    lone = {
        leaf
        for at, leaf in enumerate(texts)
        if leaf.is_constant
        and leaf.label
        and not any(one.label and not one.is_constant for one in texts[max(0, at - 3) : at + 4])
    }
    return [leaf for leaf in leaves if leaf not in lone]


def _without_echoes(leaves: list[Leaf]) -> list[Leaf]:
    """Drop fixed text around the heading's value, such as "Read all reviews of Walden"."""
    heading = next((one for one in leaves if one.kind == "text" and _is_heading(one)), None)
    if heading is None or len(set(heading.cells.values())) < 2:
        return leaves

    def is_echo(leaf: Leaf) -> bool:
        if leaf is heading or leaf.kind != "text" or leaf.lists or len(leaf.cells) < 2:
            return False
        titles = [heading.cells.get(record, ("",))[0] for record in leaf.cells]
        texts = [cell[0] for cell in leaf.cells.values()]
        around = {text.replace(title, "") for text, title in zip(texts, titles, strict=True)}
        return len(around) == 1 < len(set(texts)) and not leaf.prefix

    return [leaf for leaf in leaves if not is_echo(leaf)]


def _is_heading(leaf: Leaf) -> bool:
    return any(one.tag == "h1" for one in (leaf.element, *islice(leaf.element.ancestors(), 2)))


def _without_duplicates(leaves: list[Leaf]) -> list[Leaf]:
    """Drop a field that only ever repeats another. Two labelled fields may agree by chance."""
    holders: dict[tuple[Instance, tuple[str, ...]], list[Leaf]] = defaultdict(list)
    kept = set()
    for leaf in sorted(leaves, key=lambda leaf: (-len(leaf.cells), -leaf.worth)):
        first = next(iter(leaf.cells.items()))
        if not any(_repeats(leaf, other) for other in holders[first]):
            kept.add(leaf)
            for cell in leaf.cells.items():
                holders[cell].append(leaf)
    return [leaf for leaf in leaves if leaf in kept]


def _repeats(leaf: Leaf, other: Leaf) -> bool:
    if (leaf.label or leaf.header) and (leaf.label, leaf.header) != (other.label, other.header):
        return False
    # Short values, such as counts, agree by chance unless there are many different ones.
    if sum(len(text) for cell in set(leaf.cells.values()) for text in cell) < 12:
        return False
    return all(other.cells.get(record) == cell for record, cell in leaf.cells.items())
