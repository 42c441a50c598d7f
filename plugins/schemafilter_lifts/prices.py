"""Makes each price one text, and sets a crossed-out price apart from the current one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter import DATA_TYPES, find_all, settable
from schemafilter_lifts.trees import replace_by_text, set_text, text_in

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

REACH = 3
"""How many elements may wrap a piece of a price."""
MOST_ELEMENTS = 30
"""An element with more than this inside it holds more than prices."""

_SIGN = DATA_TYPES["currency"]
_CALLED_A_PRICE = re.compile(r"pri[cxjs]|preis|pre[cz]|cena|cost", re.IGNORECASE)
_CENTS = "\ue000"
"""Stands for the cents while the text around them is read."""
_CUT_PRICE = re.compile(
    rf"(?:(?P<before>{_SIGN}) ?)?(?<![\d.,])(?P<whole>\d{{1,3}}(?:[., '’]\d{{3}})+|\d+)"
    rf" ?(?P<within>{_SIGN})? ?(?P<point>[.,])? ?{_CENTS}(?: ?(?P<after>{_SIGN}))?"
)
_CENTS_ALONE = re.compile(rf"([.,])?(\d\d) ?({_SIGN})?")
_SHORT_LEAVES = etree.XPath(
    ".//*[not(*)][string-length(normalize-space()) < 7][translate(., '0123456789', '') != .]"
)
_CELLS_BEFORE = etree.XPath("preceding-sibling::*")
_HEADER = etree.XPath("ancestor::table[1]/descendant::tr[1]/*[$column][self::th]")
_CALLED_CENTS = re.compile(
    r"(?:(?<![A-Za-z])|(?=[A-Z][a-z])|(?<=price))"
    r"(?i:cents?|fraction(?:al)?|decimals?|pence|penn\w+|sup|super(?:script)?|align-top|minor)"
    r"(?![a-z])"
)
_SMALL_TYPE = re.compile(r"small|\b(?:x+s|sm)\b")
_STRIKE_PRICE = re.compile(r"strike[-_]?price", re.IGNORECASE)
_CALLED_STRUCK = re.compile(
    r"line-?through|strike|struck|crossed|compare[-_]?at|(?<![a-z])(?:old|was)[-_]*price"
    r"|price[-_]*(?:old|was|before|compare)|(?:original|previous|former)[-_]*price"
    r"|(?<!\S)(?:was|old)(?!\S)",
    re.IGNORECASE,
)
_THEN_OR_NOW = re.compile(
    r"\b(?:was|now|rrp|msrp|(?:regular|sale|special|list) price|statt|jetzt|uvp|au lieu de"
    r"|antes|ahora|agora)\b:?",
    re.IGNORECASE,
)
_STRUCK_TAGS = ("del", "s", "strike")
_BLOCKS_OF_THEIR_OWN = ("td", "th", "tr", "li", "dd", "body")


def lift_cents(body: Element) -> Iterator[Element]:
    """Join cents to their price: ``$90<sup>49</sup>`` is $90.49. Yield where that was done."""
    for leaf in _SHORT_LEAVES(body):
        cents = _CENTS_ALONE.fullmatch(text_in(leaf))
        if cents and leaf.tag not in ("a", *_BLOCKS_OF_THEIR_OWN):
            yield from _join(leaf, cents)


def _join(leaf: Element, cents: re.Match[str]) -> Iterator[Element]:
    is_marked = bool(cents[1] or leaf.tag == "sup" or _CALLED_CENTS.search(leaf.get("class", "")))
    for holder in islice(leaf.iterancestors(), REACH):
        if _is_large(holder):
            return
        written, leaf.text = leaf.text or "", f"{cents[1] or ''}{_CENTS}{cents[3] or ''}"
        text, leaf.text = text_in(holder), settable(written)
        found = _CUT_PRICE.search(text)
        is_alone = found is not None and found[0] == text
        if not found or not (
            found["before"]
            or found["within"]
            or found["after"]
            or (is_alone and _is_called_a_price(holder))
        ):
            continue
        is_glued = is_alone and f" {_CENTS}" not in text and _may_be_cents(leaf)
        if not (is_marked or found["point"] or is_glued):
            return
        if text[found.end() :].lstrip().startswith("%"):
            return
        if is_alone:
            set_text(holder, _written_whole(found, cents[2]))
        else:
            _close_up(leaf)
            replace_by_text(leaf, _point(found) * (not found["point"]) + written.strip())
        yield holder
        return


def _may_be_cents(leaf: Element) -> bool:
    """Style sheets set neighbours apart, so a figure with a class of its own is another value."""
    names = leaf.get("class")
    return not names or bool(_SMALL_TYPE.search(names)) or _is_called_a_price(leaf)


def _close_up(element: Element) -> None:
    """Take away the blank before an element."""
    before, parent = element.getprevious(), element.getparent()
    if before is not None:
        before.tail = settable(before.tail or "").rstrip()
    elif parent is not None:
        parent.text = settable(parent.text or "").rstrip()


def _point(found: re.Match[str]) -> str:
    """The decimal mark, by the thousands mark or else by where the currency stands."""
    if found["point"]:
        return found["point"]
    if "," in found["whole"]:
        return "."
    return (
        ","
        if "." in found["whole"] or found["before"] == "R$" or found["within"] or found["after"]
        else "."
    )


def _written_whole(found: re.Match[str], cents: str) -> str:
    amount = found["whole"] + _point(found) + cents
    if sign := found["before"]:
        return f"{sign}{' ' * sign[-1].isalpha()}{amount}"
    return f"{amount} {found['within'] or found['after'] or ''}".strip()


def lift_old_prices(body: Element) -> Iterator[Element]:
    """Make each crossed-out price a ``del`` that follows the current one. Yield these.

    The current price is then in the same place whether or not a record is on sale.
    """
    for struck in list(filter(_is_struck, body.iterdescendants(etree.Element))):
        if struck.tag in _BLOCKS_OF_THEIR_OWN or _is_large(struck):
            continue
        has_no_sign = not find_all("price", text := text_in(struck)) and _is_called_a_price(struck)
        kind = "number" if has_no_sign else "price"
        prices = find_all(kind, text)
        if len(prices) != 1 or len(text) > len(prices[0]) + 20:
            continue
        near = [holder for holder in islice(struck.iterancestors(), REACH) if not _is_large(holder)]
        pairs = [holder for holder in near if len(find_all(kind, text_in(holder))) > 1]
        if struck.tag not in _STRUCK_TAGS and (not pairs or _is_of_an_option(struck, pairs[0])):
            continue
        bare = [
            holder for holder in pairs if holder.tag != "html" and _holds_only_two(kind, holder)
        ]
        _pass_classes_on(struck)
        set_text(struck, prices[0])
        struck.tag = "del"
        struck.attrib.clear()
        struck.set("class", "old-price")
        if bare:
            replace_by_text(struck, " ")
            etree.strip_tags(bare[-1], "ins")
            for inner in bare[-1].iter():
                inner.text = settable(_THEN_OR_NOW.sub("", inner.text or ""))
                if inner is not bare[-1]:
                    inner.tail = settable(_THEN_OR_NOW.sub("", inner.tail or ""))
            if bare[-1].tag in _BLOCKS_OF_THEIR_OWN:
                bare[-1].append(struck)
            else:
                struck.tail, bare[-1].tail = settable(bare[-1].tail or ""), None
                bare[-1].addnext(struck)
        yield struck


def _is_of_an_option(struck: Element, holder: Element) -> bool:
    """A shop's "strike price" stands beside a price. That of an option stands beside a premium."""
    if not _STRIKE_PRICE.search(struck.get("class", "")):
        return False
    own, *inner = (part.get("class", "") for part in holder.iter("*") if part is not struck)
    return any(inner) and not any(map(_CALLED_A_PRICE.search, (own, *inner)))


def _pass_classes_on(struck: Element) -> None:
    """Of ``price price--old``, the first belongs to the current price beside it."""
    names = struck.get("class", "").split()
    plain = [name for name in names if not _CALLED_STRUCK.search(name)]
    for other in (struck.getnext(), struck.getprevious()) if plain != names else ():
        if other is not None and find_all("price", text_in(other)) == [text_in(other)]:
            own = other.get("class", "").split()
            other.set("class", settable(" ".join(dict.fromkeys(plain + own))))
            return


def _is_struck(element: Element) -> bool:
    return element.tag in _STRUCK_TAGS or _looks_struck(element.get("class"), element.get("style"))


@lru_cache(maxsize=4096)
def _looks_struck(*looks: str | None) -> bool:
    return any(map(_CALLED_STRUCK.search, filter(None, looks)))


def _holds_only_two(kind: str, element: Element) -> bool:
    rest = _THEN_OR_NOW.sub("", text_in(element))
    for price in (prices := find_all(kind, rest)):
        rest = rest.replace(price, "", 1)
    return len(prices) == 2 and not re.search(r"\w", rest) and element.find(".//img") is None


def _is_called_a_price(element: Element) -> bool:
    """Without a currency, only a class or a column's header tells a price from another figure."""
    names = [near.get("class", "") for near in (element, *islice(element.iterancestors(), 1))]
    if element.tag == "td":
        names += map(text_in, _HEADER(element, column=len(_CELLS_BEFORE(element)) + 1))
    return any(map(_CALLED_A_PRICE.search, names))


def _is_large(element: Element) -> bool:
    return next(islice(element.iter(), MOST_ELEMENTS, None), None) is not None
