"""What a field looks like, and where it stands: for which fields to keep, and for the title."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice
from math import log, log1p
from statistics import fmean
from typing import TYPE_CHECKING

from schemafilter_features.layout import HEADINGS, layout_of, stems

if TYPE_CHECKING:
    from schemafilter import Instance, Leaf, Node, Style

EXAMPLES = 5
LONG_TITLE = 110
"""Characters."""

_CALLED_TITLE = re.compile(r"tit(?:le|el|re|ul|ol)|name|headline", re.IGNORECASE)
_ADDRESS = re.compile(r"\S+[./]\S+")


def _line(value: Instance, levels: int = 4) -> list[Node]:
    return [value.nodes[0], *islice(value.nodes[0].ancestors(), levels)]


def _each(measure: Callable[[Instance], float | None]) -> Callable[[Leaf], float | None]:
    def mean(leaf: Leaf) -> float | None:
        values = leaf.instances[:: len(leaf.instances) // EXAMPLES + 1]
        numbers = [n for one in values if one.page and (n := measure(one)) is not None]
        return fmean(numbers) if numbers else None

    return mean


def _within(*tags: str) -> Callable[[Leaf], float | None]:
    return _each(lambda value: any(node.tag in tags for node in _line(value)))


def _heading_rank(value: Instance) -> float:
    ranks = (1 - HEADINGS.index(node.tag) / 6 for node in _line(value) if node.tag in HEADINGS)
    return max(ranks, default=0.0)


def _called_title(value: Instance) -> bool:
    names = (f"{node.get('class')} {node.get('itemprop')}" for node in _line(value, 2))
    return any(map(_CALLED_TITLE.search, names))


def _address_of(value: Instance) -> str:
    return next((node.get("href") or "" for node in _line(value) if node.tag == "a"), "")


def _spelled_in_link(value: Instance) -> float:
    words = stems(value.text)
    return len(words & stems(_address_of(value).replace("_", " "))) / (len(words) or 1)


def _link_repeats(value: Instance) -> bool:
    """A record links to its own page from its picture too, and to its category many times."""
    address = _address_of(value)
    return bool(address and value.page and 2 <= layout_of(value.page).addresses[address] <= 3)


def _in_the_page_title(value: Instance) -> float:
    title = layout_of(value.page).title if value.page else ""
    text = value.text.casefold()
    return min(1.0, 3 * len(text) / len(title)) if text and text in title else 0.0


def _from_heading(value: Instance) -> int | None:
    layout = layout_of(value.page) if value.page else None
    if not (layout and layout.heading and value.nodes[0] in layout.order):
        return None
    return layout.order[value.nodes[0]] - layout.order[layout.heading]


def _near_heading(value: Instance) -> float | None:
    distance = _from_heading(value)
    return None if distance is None else 1 / (1 + abs(distance) / (100 if distance > 0 else 20))


def _styled(measure: Callable[[Style], float]) -> Callable[[Leaf], float | None]:
    def measure_style(value: Instance) -> float | None:
        text = next((node for node in value.nodes[0].walk() if node.is_text), None)
        page = value.page
        style = page.style(text) if page and text and page.boxes and page.has_style_sheet else None
        return measure(style) if style else None

    return _each(measure_style)


MEASURES: dict[str, Callable[[Leaf], float | None]] = {
    "in_h1": _within("h1"),
    "heading_rank": _each(_heading_rank),
    "in_link": _within("a"),
    "in_bold": _within("b", "strong", "th"),
    "in_control": _within("button", "label"),
    "in_paragraph": _within("p"),
    "called_title": _each(_called_title),
    "has_itemprop": _each(lambda value: any(node.get("itemprop") for node in _line(value, 2))),
    "spelled_in_its_link": _each(_spelled_in_link),
    "link_repeats": _each(_link_repeats),
    "in_the_page_title": _each(_in_the_page_title),
    "near_the_heading": _each(_near_heading),
    "text_length": _each(lambda value: log1p(min(len(value.text.encode()), 50))),
    "too_long_for_a_title": _each(lambda value: log(max(1, len(value.text) / LONG_TITLE))),
    "ends_a_sentence": _each(lambda value: value.text.endswith((".", "…", "。"))),
    "opens_in_lower_case": _each(lambda value: value.text[:1].islower() or value.text[:1] in ".…"),
    "like_an_address": _each(lambda value: _ADDRESS.fullmatch(value.text) is not None),
    "share_of_digits": _each(lambda v: fmean(map(str.isdigit, v.text[:100] or " "))),
    "holds_digits": _each(lambda value: any(map(str.isdigit, value.text[:100]))),
    "of_a_known_kind": lambda leaf: leaf.value_kind() not in (None, "year"),
    "font_size": _styled(lambda style: log(max(style.size, 8) / 14)),
    "font_weight": _styled(lambda style: style.weight >= 600),
    "struck_through": _styled(lambda style: style.is_struck),
    "text_visible": _styled(lambda style: style.is_visible),
}
