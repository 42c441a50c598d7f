"""Which of an element's attributes could be a value, and what each would be called."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from schemafilter.learning.spelling import name_of_key
from schemafilter.pages.addresses import address_in
from schemafilter.pages.attributes import BACKGROUND, CLASS_RATING, DRAWING, ICON, META, WIDTH
from schemafilter.pages.nodes import Node
from schemafilter.values.comparing import same_value
from schemafilter.values.finding import values_in

LABELS = ("aria-label", "title", "alt")
HALF_A_STAR = 0.5
"""Stars are drawn to the nearest half, so they may differ from the figure beside them."""

_OUT_OF = r"\d(?:[.,]\d+)? ?(?:/|(?:[^\W\d]+ ){1,3})(?:5|10)(?!\d)"
_STARS = r"\d(?:[.,]\d+)?[ -]?(?:stars?\b|stern|étoile|estrel|stelle|ster|gwiazd|звезд|★|つ星|星)"
_RATING = re.compile(rf".{{0,30}}?(?<![\d.,])(?:{_OUT_OF}|{_STARS}).{{0,40}}", re.IGNORECASE)
_CALLED_A_RATING = re.compile(r"rating|stars?(?![a-z])|score|rated", re.IGNORECASE)
_COUNTING = re.compile(r"(?:page|slide|image|photo|item|step) \d|%", re.IGNORECASE)
_DATED = re.compile(r"(?=.*(?<!\d)(?:19|20)\d\d(?!\d))\W*(?:\w+\W+){0,3}\d.{0,30}\d.{0,8}")
_WHICH_MOMENT = re.compile(r"(?<![a-z])(?:start|end|updated|modified)(?![a-z])")
_CLOCK = re.compile(r"[T ](?!00:00)\d\d:\d\d")
_IDENTIFIER = re.compile(r"data-(?:[a-z]+[-_]?){0,2}?(?:id|sku|asin|isbn|ean|gtin|pid|uuid)")
_NOT_AN_IDENTIFIER = re.compile(r"react|test|qa|grid|valid|paid|guid$|element|slot|track|ad-?id")
_PLAIN_VALUE = re.compile(r"[\w.:/-]{1,40}")
_CODE = re.compile(r"(?=.*\d)[\w-]{2,40}")
_RECORD_WORDS = "item product listing post job article offer ad code ref key number".split()
_FACTS = {
    "data-lat": "latitude", "data-latitude": "latitude", "data-lng": "longitude",
    "data-lon": "longitude", "data-longitude": "longitude", "data-rating": "rating",
    "data-score": "score", "data-price": "price",
}  # fmt: skip
_OF_THE_SCALE = ("bestRating", "worstRating", "position")
_CUT_SHORT = ("…", "...")


class Offer(NamedTuple):
    attribute: str
    name: str
    """Empty where the usual naming knows better, as from a column's header."""
    is_new: bool = True
    """The text around it does not say the same."""
    is_identifier: bool = False
    may_be_constant: bool = False


def offers_of(node: Node, *, everything: bool) -> Iterator[Offer]:
    element = node.element
    if node.tag in ("td", "th") and sum(one.is_text for one in islice(node.walk(), 50)) < 2:
        yield Offer(ICON, "")
    for meta in element.iterchildren("meta", "link"):
        if (name := meta.get("itemprop") or "").isidentifier() and name not in _OF_THE_SCALE:
            yield _stated(node, META + name, name_of_key(name))
    if element.find("svg") is not None and _is_a_rating(node, DRAWING):
        yield _rating(node, DRAWING)
    for attribute in element.attrib:
        if offer := _offer(node, attribute):
            yield offer
        elif everything and _could_be_data(node, attribute):
            yield Offer(attribute, name_of_key(attribute.removeprefix("data-")), is_new=False)


def _offer(node: Node, attribute: str) -> Offer | None:
    value = (node.get(attribute) or "").strip()
    if attribute == "class":
        return _rating(node, CLASS_RATING) if address_in(node.element, CLASS_RATING) else None
    if attribute == "style" and address_in(node.element, WIDTH) and not node.text:
        is_stars = any(_is_called_a_rating(one) for one in (node, node.parent) if one)
        return Offer(WIDTH, "rating", is_new=not _has_a_figure_near(node)) if is_stars else None
    if attribute == "style" or attribute.startswith(("data-bg", "data-background")):
        return Offer(BACKGROUND, "", is_new=node.element.find(".//img") is None)
    if attribute == "datetime":
        return _moment(node, attribute)
    if (attribute == "content" and node.get("itemprop")) or (
        attribute == "value" and node.tag in ("data", "meter", "progress")
    ):
        name = node.get("itemprop") or ("rating" if _is_called_a_rating(node) else "value")
        return _stated(node, attribute, name_of_key(name))
    if attribute in LABELS:
        return _labelled(node, attribute, value)
    if attribute in _FACTS:
        return _stated(node, attribute, _FACTS[attribute])
    is_identifier = _IDENTIFIER.fullmatch(attribute) and not _NOT_AN_IDENTIFIER.search(attribute)
    if is_identifier and _PLAIN_VALUE.fullmatch(value):
        name = "id" if attribute.endswith("id") else attribute.rpartition("-")[2]
        return Offer(attribute, name, is_new=value not in node.text, is_identifier=True)
    # <li class="listing" data-listing="A17">
    is_its_own = attribute.removeprefix("data-") in (*_RECORD_WORDS, *node.classes)
    if is_its_own and attribute.startswith("data-") and _CODE.fullmatch(value):
        return Offer(attribute, "id", is_new=value not in node.text, is_identifier=True)
    return None


def _labelled(node: Node, attribute: str, value: str) -> Offer | None:
    if _is_a_rating(node, attribute):
        return _rating(node, attribute)
    text = node.text
    if attribute == "title" and text.endswith(_CUT_SHORT) and len(value) >= len(text) - 1:
        opening = text.rstrip(".… ")
        return Offer(attribute, "full_title") if value.startswith(opening[:-1]) else None
    if (
        attribute == "title"
        and 0 < len(text) <= 30
        and text not in value
        and _DATED.fullmatch(value)
    ):
        return _moment(node, attribute)
    return None


def _is_a_rating(node: Node, attribute: str) -> bool:
    value = address_in(node.element, attribute) or ""
    if len(value) > 80 or _COUNTING.search(value) or not any(map(str.isdigit, value)):
        return False
    if _is_called_a_rating(node) or _CALLED_A_RATING.match(value):
        return len(value) <= 12 or bool(_RATING.fullmatch(value) or _CALLED_A_RATING.match(value))
    # A picture's or a link's label is often the record's title, which may name stars too.
    return _RATING.fullmatch(value) is not None and len(value) <= 40 and len(node.text) <= 12


def _is_called_a_rating(node: Node) -> bool:
    return any(_CALLED_A_RATING.search(name) for name in node.classes)


def _rating(node: Node, attribute: str) -> Offer:
    figure = re.search(r"\d+(?:[.,]\d+)?", address_in(node.element, attribute) or "")
    near = (text.replace(",", ".") for text in _said_near(node, reach=1))
    grades = [float(text) for text in near if re.fullmatch(r"\d+(?:\.\d+)?", text)]
    grade = float(figure[0].replace(",", ".")) if figure else -1.0
    is_said = any(abs(other - grade) <= HALF_A_STAR for other in grades)
    is_new = not (is_said or _is_a_ballot(node, attribute))
    return Offer(attribute, "rating", is_new, may_be_constant=attribute in LABELS)


def _is_a_ballot(node: Node, attribute: str) -> bool:
    """Whether it is one of five stars to vote with, each with a grade of its own."""
    if attribute == DRAWING:
        return len({one.get("aria-label") for one in node.element.iterchildren("svg")}) > 2
    siblings = node.parent.children[:11] if node.parent else []
    grades = {address_in(one.element, attribute) for one in siblings if not one.text}
    return len(grades - {None}) > 2


def _has_a_figure_near(stars: Node) -> bool:
    around = stars.parent.parent if stars.parent else None
    return around is not None and re.match(r"\D{0,12}[0-5][.,]\d(?!\d)", around.text) is not None


def _moment(node: Node, attribute: str) -> Offer:
    value, text = node.get(attribute) or "", node.text
    year = re.search(r"\d{4}", value)
    is_dated = year is not None and year[0] in text
    has_a_new_clock = bool(_CLOCK.search(value)) and ":" not in text
    which = _WHICH_MOMENT.search(" ".join(node.classes).lower())
    name = f"{which[0]}_datetime" if which else "datetime"
    return Offer(attribute, name, is_new=not is_dated or has_a_new_clock)


def _stated(node: Node, attribute: str, name: str) -> Offer:
    value = address_in(node.element, attribute) or ""
    is_said = any(same_value(value, text, loosely=True) for text in _said_near(node, reach=2))
    return Offer(attribute, name, is_new="/" not in value[:8] and not is_said)


def _said_near(node: Node, reach: int) -> list[str]:
    """The texts and values in the element and around it, short of a list's other records."""
    top = node
    for _ in range(reach):
        parent = top.parent
        if parent is None or len(parent.children) > 8 or len(parent.text) > 3 * len(top.text) + 200:
            break
        if sum(one.tag == top.tag and one.classes == top.classes for one in parent.children) > 1:
            break
        top = parent
    texts = [top.text, *(inner.text for inner in islice(top.walk(), 60) if inner.is_text)]
    return texts + [v for text in texts for found in values_in(text[:60]).values() for v in found]


def _could_be_data(node: Node, attribute: str) -> bool:
    is_named_well = re.fullmatch(r"data-[a-z][\w-]*", attribute) or attribute in LABELS
    value = node.get(attribute) or ""
    return (
        bool(is_named_well) and len(value) <= 200 and value != node.text and "src" not in attribute
    )
