"""Tells the item that a page is about, and the variant that it shows, from the others."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import dropwhile, islice
from typing import TYPE_CHECKING, Any

from lxml import etree

from schemafilter.pages.embedded.paths import (
    OtherItem,
    OtherVariant,
    elements_of,
    text_of_value,
    texts_at,
)
from schemafilter.pages.nodes import Node

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Item = dict[str, Any]

SURELY_OWN = 0.8
"""An item whose name is this like the page's heading is what the page is about."""
LIKELY_OWN = 0.4
"""Below this, a likeness is chance, and the first item is the better guess."""
SHOWN_TEXTS = 300
"""The price that is shown is among this many texts after the heading."""

_SITE_NAME = re.compile(r" [|–—·-] [^|–—·]{1,80}$")
_FIGURE = re.compile(r"(\d{1,3}(?:[., '’]\d{3})+|\d+)(?:[.,](\d\d?))?(?!\d)")
_FORMER_PRICE = re.compile(r"(?:StrikethroughPrice|ListPrice|RegularPrice|M?SRP)$")
_CONDITIONS = ("referenceQuantity", "validForMemberTier", "priceComponentType", "billingDuration")
_CHOSEN = etree.XPath(
    "//option[@selected]/@value | //option[@selected]/text() | //input[@checked]/@value",
    smart_strings=False,
)


class Shown:
    """What a page shows of its subject. Each part is read only once some items are rivals."""

    def __init__(self, root: Element) -> None:
        self.root = root

    @cached_property
    def titles(self) -> list[set[str]]:
        headings = (Node(heading).text for heading in islice(self.root.iter("h1"), 3))
        title = _SITE_NAME.sub("", self.root.findtext("head/title") or "")
        return [_letter_pairs(text) for text in (*headings, title)]

    @cached_property
    def address(self) -> str:
        link = self.root.find(".//link[@rel='canonical']")
        return "" if link is None else link.get("href", "")

    @cached_property
    def amounts(self) -> list[float]:
        """The figures after the heading, but for those that are crossed out."""
        texts = _standing_texts(Node(self.root))
        if self.root.find(".//h1") is not None:
            texts = dropwhile(lambda text: all(up.tag != "h1" for up in text.ancestors()), texts)
        return _figures(" | ".join(text.text for text in islice(texts, SHOWN_TEXTS)))

    @cached_property
    def chosen(self) -> set[str]:
        """The values and the names of the options that are selected."""
        texts = [text.strip().casefold() for text in _CHOSEN(self.root)]
        return {*texts, *(_SITE_NAME.sub("", text) for text in texts)} - {""}

    def likeness(self, item: Item) -> float:
        """How like the page's heading the item's name is, from 0 to 1."""
        pairs = _letter_pairs(_name(item))
        return max(2 * len(pairs & title) / (len(pairs) + len(title) or 1) for title in self.titles)


def mark_others(values: list[object], shown: Shown) -> list[object]:
    """Mark the items of one type that are not the page's own. Their order stays.

    Several plugins of a site may each describe the own item, so its namesakes are own too.
    """
    items = [item for item in values if isinstance(item, dict)]
    named = [item for item in items if _name(item)] if len(items) > 1 else []
    if len(named) < 2:
        return values
    ranks = [
        shown.likeness(item) + LIKELY_OWN * (_text(item, "url") == shown.address != "")
        for item in named
    ]
    best = max(ranks)
    own = named[ranks.index(best) if best >= LIKELY_OWN else 0]
    other = OtherItem if best >= SURELY_OWN else OtherVariant
    marked = [
        other(item) if isinstance(item, dict) and _name(item) not in ("", _name(own)) else item
        for item in values
    ]
    has_variants = len({_text(item, "sku") for item in marked if type(item) is dict} - {""}) > 1
    return _shown_variant(marked, shown) if has_variants else marked


def settle(item: Item, shown: Shown) -> None:
    """Give a schema.org item's prices and properties their own addresses, and pick its variant."""
    stated = elements_of(item.get("additionalProperty"))
    if pairs := [pair for pair in stated if isinstance(pair, dict)]:
        by_name = {_label(pair): pair.get("value") for pair in pairs}
        item["additionalProperty"] = [by_name, *pairs]
    if "priceSpecification" in item:
        _settle_prices(item)
    for key in ("offers", "hasVariant"):
        if len(variants := elements_of(item.get(key))) > 1:
            item[key] = _shown_variant(variants, shown)


def is_former_price(specification: object) -> bool:
    return _FORMER_PRICE.search(_text(specification, "priceType")) is not None


def _settle_prices(offer: Item) -> None:
    """``price`` is what anyone pays now, and ``oldPrice`` a list price or one that is struck."""
    stated = [spec for spec in elements_of(offer["priceSpecification"]) if isinstance(spec, dict)]
    former = [spec for spec in stated if is_former_price(spec)]
    current = [spec for spec in stated if not is_former_price(spec)] or former
    current.sort(key=lambda spec: (any(map(spec.get, _CONDITIONS)), "priceType" not in spec))
    if not current:
        return
    for key in ("price", "priceCurrency"):
        offer[key] = offer.get(key) or current[0].get(key)
    if former and _amount(former[0]) != _amount(offer):
        offer.setdefault("oldPrice", former[0].get("price"))
    offer["priceSpecification"] = [s if s is current[0] else OtherVariant(s) for s in stated]


def _shown_variant(values: Sequence[object], shown: Shown) -> list[object]:
    """Keep the one whose price comes first on the page, or else the selected or the first one."""
    variants = [variant for variant in values if type(variant) is dict]
    amounts = list(dict.fromkeys(filter(None, map(_amount, variants))))
    if not amounts:
        return list(values)
    visible = [amount for amount in shown.amounts if amount in amounts] if amounts[1:] else []

    def rank(variant: Item) -> tuple[bool, ...]:
        amount, address = _amount(variant), _text(variant, "url") or _text(variant, "offers.url")
        names = (_text(variant, "sku"), _text(variant, "name"), address.rpartition("=")[2])
        stock = _text(variant, "availability") or _text(variant, "offers.availability")
        is_chosen = any(name.casefold() in shown.chosen for name in names)
        # Among sizes of one price, a shop opens on the first that can be bought.
        return amount in visible[:1], is_chosen, amount == amounts[0], stock == "InStock"

    best = max(variants, key=rank)
    return [OtherVariant(v) if type(v) is dict and v is not best else v for v in values]


def _label(pair: Item) -> str:
    return str(next(iter(elements_of([pair.get("name"), pair.get("propertyID")])), ""))


def _standing_texts(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.is_text:
            yield child
        elif not child.hidden and child.tag not in ("del", "s", "strike"):
            yield from _standing_texts(child)


def _amount(item: Item) -> float | None:
    price = _text(item, "price") or _text(item, "offers.price")
    try:
        return round(float(price), 2)
    except ValueError:  # Written for people, against the specification.
        return next(iter(_figures(price)), None)


def _figures(text: str) -> list[float]:
    return [float(re.sub(r"\D", "", whole) + "." + cents) for whole, cents in _FIGURE.findall(text)]


def _text(item: object, path: str) -> str:
    return next(iter(texts_at(item, path, many=False)), "")


def _name(item: Item) -> str:
    stated = elements_of([item.get("name"), item.get("headline"), item.get("title")])
    return _SITE_NAME.sub("", text_of_value(stated[0])).casefold() if stated else ""


def _letter_pairs(text: str) -> set[str]:
    """They compare names in any script, with or without spaces between words."""
    letters = re.sub(r"\W", "", text.casefold())
    return {letters[at : at + 2] for at in range(len(letters) - 1)}
