"""Leaves out what a person would not keep: labels, boilerplate and duplicates."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING

from schemafilter.align.evidence import has_words
from schemafilter.classify.decisions import PRESUMED, Scorer, measure
from schemafilter.learning.fields.evidence import field_rows, volume_of
from schemafilter.learning.fields.leaves import Leaf, leads_in
from schemafilter.learning.naming.class_names import is_called_a_fact
from schemafilter.pages.furniture import FURNITURE, Furniture
from schemafilter.schema.types import Instance, SchemaType
from schemafilter.values.labels import unit_of

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")

PAGE_FIELDS = 28
"""How many texts a whole-page record keeps; the rest is mostly the site around the record."""
FULL_LIST, FULL_TEXT = 10, 400
"""Lines and characters. A list is no likelier to matter for having more."""
LONGEST_LISTS = 7
"""A page's longest lists are what it is about, though no table of facts has them."""
PAGE_ADDRESSES = 6
MAIN_FACTS = 12
"""So many of a page's texts come before the others."""
RARE = 0.25
"""A field that fewer records than this have goes behind the usual ones."""
TABLE_OF_FACTS = 4
"""This many labelled values in a row are a page's data sheet, which is kept whole."""
ALWAYS = 0.92
"""Fixed text in fewer records than this is a badge, which says something about those records."""

_CONTROLS = frozenset({"label", "button", "th", "dt"})


def select(
    leaves: Sequence[Leaf], registry: Registry, *, is_list: bool, announce: bool = False
) -> list[Leaf]:
    """Return the leaves to keep, and mark the minor ones."""
    data = set(field_candidates(leaves, is_list=is_list))
    declared = [one for one in registry.features_of("field") if one.weight]
    scorer = Scorer({"is_data": PRESUMED}).joined_by(declared)
    kept = [
        leaf
        for leaf in leaves
        if scorer.judge(leaf, {"is_data": 2 * (leaf in data) - 1, **measure(leaf, declared)}).score
        > 0
    ]
    for leaf in kept:
        leaf.is_minor = leaf.fill < RARE
    if is_list:
        return kept
    likeliest = _likeliest(kept, registry)
    if announce and len(likeliest) < len(kept):
        log.info(
            "%d lesser fields are left out. --all-fields keeps them.", len(kept) - len(likeliest)
        )
    return [leaf for leaf in kept if leaf in likeliest]


def field_candidates(leaves: Sequence[Leaf], *, is_list: bool) -> list[Leaf]:
    """Return the leaves that are data, each value once."""
    data = [leaf for leaf in leaves if _is_data(leaf, is_list) and not _is_unseen(leaf)]
    data = _without_duplicates(data)
    return data if is_list else _without_echoes(_without_lone_constants(data))


def _likeliest(leaves: Sequence[Leaf], registry: Registry) -> set[Leaf]:
    """The fields of a whole page that are likeliest to be wanted."""
    scorer = Scorer.load("field").joined_by(registry.features_of("field"))
    texts = [leaf for leaf in leaves if leaf.kind == "text"]
    ranked = [one.candidate for one in scorer.rank(texts, field_rows(texts, registry))]
    furniture = Furniture()
    worth = {leaf: furniture.worth(leaf.element) * leaf.fill**2 for leaf in leaves}
    placed = [leaf for leaf in texts if furniture.worth(leaf.element) > FURNITURE]
    wanted = [
        leaf
        for leaf in ranked
        if leaf in placed or _is_named(leaf) or _is_heading(leaf) or _varies(leaf)
    ]
    longest = _longest([leaf for leaf in placed if not leaf.is_constant], worth)
    for leaf in ranked[MAIN_FACTS:]:
        leaf.is_minor = leaf not in longest
    stated = [one for one in texts if _is_labelled(one) and one.fill == 1 and _varies(one)]
    kept = {*longest, *_data_sheets(placed), *stated, *wanted[:PAGE_FIELDS]}
    # The parts of a list's elements, such as an amount and its unit, stay or go together.
    # So do the headings of the groups that a list is divided into.
    lists = {one for leaf in kept for one in leaf.lists[-2:]}
    kept.update(leaf for leaf in texts if leaf.lists and leaf.lists[-1] in lists)
    addresses = [leaf for leaf in leaves if leaf.kind != "text"]
    addresses.sort(key=lambda leaf: -worth[leaf] * (1 + 0.5 * (leaf.kind == "image")))
    return kept | {leaf for leaf in addresses[:PAGE_ADDRESSES] if worth[leaf] > FURNITURE}


def _longest(texts: Sequence[Leaf], worth: Mapping[Leaf, float]) -> list[Leaf]:
    """The longest plain text, and the lists with the most text."""
    volumes = {leaf: volume_of(leaf) * worth[leaf] ** 2 for leaf in texts}
    lists: dict[SchemaType, list[Leaf]] = defaultdict(list)
    for leaf in texts:
        if leaf.lists:
            lists[leaf.lists[-1]].append(leaf)

    def size(parts: list[Leaf]) -> float:
        lines = max(len(leaf.instances) / len(leaf.cells) for leaf in parts)
        volume = min(sum(map(volume_of, parts)), FULL_TEXT)
        return volume * min(lines, FULL_LIST) * max(worth[leaf] for leaf in parts) ** 2

    plain = sorted((leaf for leaf in texts if not leaf.lists), key=lambda leaf: -volumes[leaf])
    largest = sorted(lists.values(), key=size, reverse=True)[:LONGEST_LISTS]
    return [*plain[:1], *(max(parts, key=volumes.__getitem__) for parts in largest)]


def _data_sheets(texts: Sequence[Leaf]) -> list[Leaf]:
    runs = (list(run) for is_named, run in groupby(texts, key=_is_labelled) if is_named)
    return [leaf for run in runs if len(run) >= TABLE_OF_FACTS for leaf in run]


def _is_labelled(leaf: Leaf) -> bool:
    return bool(leaf.label or leaf.header)


def _is_named(leaf: Leaf) -> bool:
    near = (leaf.element, leaf.element.parent or leaf.element)
    return _is_labelled(leaf) or any(one.get("itemprop") for one in near)


def _varies(leaf: Leaf) -> bool:
    """It changes from page to page, as no menu's text does."""
    return len(leaf.cells) > 1 and 2 * len(set(leaf.cells.values())) > len(leaf.cells)


def _is_unseen(leaf: Leaf) -> bool:
    is_for_screen_readers = leaf.is_constant and bool(leaf.header)
    is_hidden = leaf.element.hidden and leaf.element.is_inline
    return is_hidden and (is_for_screen_readers or not _is_named(leaf))


def _is_data(leaf: Leaf, is_list: bool) -> bool:
    if is_list and leaf.is_column:
        return set(leaf.values) != {leaf.header}  # An empty cell may still hold its header.
    if leaf.is_label or not any(map(has_words, leaf.values)):
        return False
    if not leaf.is_constant:
        return True
    if leaf.kind != "text" or leaf.lists or _awaits_a_value(leaf.values[0]):
        return False
    if leaf.header and leaf.header.casefold().startswith(leaf.values[0].casefold()):
        return False  # A table for phones repeats its headers in every row.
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
    furniture = Furniture()

    def preference(leaf: Leaf) -> tuple[float, ...]:
        return len(leaf.cells), _is_heading(leaf), _is_named(leaf), furniture.worth(leaf.element)

    for leaf in sorted(leaves, key=preference, reverse=True):
        first = next(iter(leaf.cells.items()))
        if not any(_repeats(leaf, other) for other in holders[first]):
            kept.add(leaf)
            for cell in leaf.cells.items():
                holders[cell].append(leaf)
    return [leaf for leaf in leaves if leaf in kept]


def _repeats(leaf: Leaf, other: Leaf) -> bool:
    if leaf.is_column and leaf.element.hidden:
        return leaf.cells == other.cells
    if leaf.is_column or (leaf.kind == "link" and other.kind == "text"):
        return False  # A link that the page also spells out is still the link.
    if (leaf.label or leaf.header) and (leaf.label, leaf.header) != (other.label, other.header):
        return False
    # Short values, such as counts, agree by chance unless there are many different ones.
    if sum(len(text) for cell in set(leaf.cells.values()) for text in cell) < 12:
        return False
    return all(other.cells.get(record) == cell for record, cell in leaf.cells.items())
