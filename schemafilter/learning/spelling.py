"""Spells a column's name from a label, a header or a key."""

from __future__ import annotations

import re
import unicodedata

LONGEST_NAME = 4
"""Words."""

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_FILLERS = frozenset({"a", "an", "the", "of", "for", "to", "as", "at", "in", "on", "this", "your"})
_HOLDERS = frozenset(
    """
    item node edges data attributes fields properties offers aggregate_rating price_specification
    additional_property nutrition main_entity og article product twitter
    """.split()
)
"""The keys of schema.org, Open Graph, GraphQL and JSON:API that only hold other keys."""
_OF_THE_PARENT = frozenset({"name", "text", "value", "rendered", "src", "amount", "content_url"})
"""``{"author": {"name": ...}}`` is the author."""
_USUAL_NAMES = {"rating_value": "rating", "price_currency": "currency", "headline": "title"}


def snake_case(text: str, longest: int = LONGEST_NAME) -> str:
    text = _CAMEL.sub(" ", text.replace("#", " number ").replace("%", " percent "))
    text = re.sub(r"\(s\)|['’]", "", unicodedata.normalize("NFKC", text))
    # Vowel signs, as in Hindi and Thai, are marks and no letters, but belong to their words.
    kept = (sign if unicodedata.category(sign)[0] in "LNM" else " " for sign in text.lower())
    words = "".join(kept).split()
    if len(words) > longest:
        words = [word for word in words if word not in _FILLERS]
    return "_".join(words[:longest])


def plural(name: str) -> str:
    if re.search(r"[^su]s_|s$", name) or not name.isascii() or name == "description":
        return name
    return name[:-1] + "ies" if name.endswith("y") and name[-2:-1] not in "aeo" else name + "s"


def singular(name: str) -> str:
    return name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s")


def name_of_key(path: str) -> str:
    """Return the name for the value at a path in embedded data.

    >>> [name_of_key(path) for path in ("offers.price", "brand.name", "seller.town")]
    ['price', 'brand', 'seller_town']
    """
    steps = [name for step in re.split("[.:]", path) if (name := snake_case(step))] or ["value"]
    *above, last = [step for step in steps[:-1] if step not in _HOLDERS] + steps[-1:]
    if above and (last in _OF_THE_PARENT or (last == "url" and "image" in above[-1])):
        return "_".join(above[-2:])
    if above and above[-1] not in last:
        return above[-1] if above[-1].endswith(last) else f"{above[-1]}_{last}"
    return _USUAL_NAMES.get(last, last)


def spellings(name: str, label: str = "") -> list[str]:
    """Return the ways to write a name, the usual one first.

    >>> spellings("old_price", "Was:")
    ['old_price', 'oldPrice', 'OldPrice', 'old-price', 'Old price', 'Old Price', 'OLD_PRICE', 'Was']
    """
    first, *rest = words = name.split("_")
    ways = [
        name,
        first + "".join(map(str.capitalize, rest)),
        "".join(map(str.capitalize, words)),
        "-".join(words),
        " ".join(words).capitalize(),
        " ".join(words).title(),
        name.upper(),
        label.strip(" :：_"),
    ]
    return list(dict.fromkeys(filter(None, ways)))
