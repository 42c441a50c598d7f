"""What a link or a button looks like to the model that picks the way to the next page.

A control is described by bags of features. No word is named here: the model learns from labelled
pages which words, classes and changes of address lead on.
"""

from __future__ import annotations

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import unquote, urldefrag, urljoin

from schemafilter.browser.fetcher import PRESSABLE
from schemafilter.classify.pager import find_pagers
from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import Node, tidy
from schemafilter.pages.page import Page

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

    from schemafilter.plugin.registry import Registry

BUCKETS = 1 << 16

_CONTROLS = (
    "//a | //link[@rel='next'] | //button | //input[@type='button' or @type='submit']"
    f" | //*[@role='button' or @onclick or @{PRESSABLE}]"
)
_LONGEST_TEXT = 50
"""Characters. A link with more is a headline."""
_TEXT_LENGTH = 3
"""Of the vector of a control's words, where other bags have 1, so that they are penalised less."""
_TOKEN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[^\W\d_]+|\d+|[^\w\s]")
_KEYED_NUMBER = re.compile(r"([^\W\d_]*)[\W_]*(\d{1,9})")
_WORD = re.compile(r"[^\W\d_]+")

Bag = tuple[str, str]
"""The name of a source of evidence, and its text. A fact is a name without a text."""


@dataclass
class Control:
    element: Element
    text: str
    address: str | None
    """Where it leads, or None if a script answers its click."""
    bags: list[Bag] = field(default_factory=list)


def hashed(bag: Bag) -> dict[int, float]:
    """A bag's words and character n-grams by bucket, as a vector of fixed length."""
    name, text = bag
    words = ["0" if word.isdigit() else word.lower() for word in _TOKEN.findall(text)]
    line = f" {' '.join(words)} "
    sizes = (2, 3, 4) if name == "text" else (4,)
    grams = {line[at : at + size] for size in sizes for at in range(len(line) - size + 1)}
    features = {line, *words, *grams}
    keys = (f"{name} {feature}".encode(errors="replace") for feature in features)
    value = (_TEXT_LENGTH if name == "text" and text.strip() else 1) / len(features) ** 0.5
    return dict.fromkeys((zlib.crc32(key) % BUCKETS for key in keys), value)


def describe_controls(page: Page, registry: Registry) -> list[Control]:
    """Return the page's links and buttons that may lead on, each with its bags."""
    here = unquote(urldefrag(page.address or page.url or "").url)
    controls = list(_controls(page, here))
    texts = Counter(control.text for control in controls)
    by_element = {control.element: control for control in controls}
    # What is known of one link to an address holds for all links to it.
    facts: dict[object, set[str]] = defaultdict(set)
    for numbers in find_pagers(page, registry):
        for element, fact in _pager_facts(numbers):
            if control := by_element.get(element):
                facts[control.address or element].add(fact)
    for control in controls:
        element, kind = control.element, "link" if control.address else "button"
        known = [kind, *facts.get(control.address or element, ()), *_place_facts(element)]
        known.append(f"{kind} repeated {_size(texts[control.text] - 1)}")
        control.bags = [*_markup_bags(control), *((fact, "") for fact in known)]
        if control.address and here:
            control.bags += _address_bags(unquote(control.address), here)
    # On a last page, "Next" may lead to that page itself, under another address.
    return [control for control in controls if ("pager: leads on by 0", "") not in control.bags]


def _controls(page: Page, here: str) -> Iterator[Control]:
    for element in page.root.xpath(_CONTROLS):
        names = "descendant-or-self::*/@*[name()='aria-label' or name()='title' or name()='alt']"
        text = _text(element)
        if len(text) > _LONGEST_TEXT or _is_disabled(element):
            continue
        text = text or element.get("value") or tidy(" ".join(element.xpath(names)))
        with suppress(ValueError):  # A malformed address leads nowhere.
            href = address_in(element, "href")
            address = urldefrag(urljoin(page.url or "", href)).url if href else None
            if address is None or unquote(address) != here:
                yield Control(element, text[:_LONGEST_TEXT], address)


def _text(element: Element) -> str:
    return tidy("".join(map(str, element.itertext())))


def _is_disabled(element: Element) -> bool:
    return element.get("disabled") is not None or element.get("aria-disabled") == "true"


def _markup_bags(control: Control) -> Iterator[Bag]:
    element = control.element
    yield "text", control.text
    yield "text", f"{element.get('aria-label', '')} {element.get('title', '')}"[:_LONGEST_TEXT]
    yield "rel", element.get("rel", "")
    above = list(islice(element.iterancestors(), 4))
    # An element that holds nothing but the control, as an `li` does, speaks for it.
    own = [*islice(element.iter("*"), 4), *(up for up in above[:1] if len(up) == 1)]
    yield "own", " ".join(map(_names, own))
    yield "above", " ".join(map(_names, above))


def _names(element: Element) -> str:
    picture = element.get("src", "").rpartition("/")[2]
    names = (element.get(name, "") for name in ("class", "id", "onclick", "data-testid"))
    return " ".join(name[:80] for name in (*names, picture) if name)


def _place_facts(element: Element) -> Iterator[str]:
    """A control that leads on stands last in its row, and after many like elements."""
    steps = [element, *islice(element.iterancestors(), 3)]
    item = next((step for step in steps if step.getprevious() is not None), element)
    yield f"followed by {_size(len(list(islice(item.itersiblings(), 8))))}"
    lengths = (len(before) for step in steps if (before := step.getprevious()) is not None)
    yield f"after a list of {_size(max(lengths, default=0))}"


def _pager_facts(numbers: dict[Node, int]) -> Iterator[tuple[Element, str]]:
    """Where each control of a pager stands in relation to the page that is shown."""
    current, items = _current(numbers), list(numbers)
    siblings = items[0].parent.children if items[0].parent else items
    behind = siblings[siblings.index(items[-1]) + 1 :]
    # Where addresses hold the page numbers as they are shown, they tell where a control leads.
    linked = [(_numbers_linked(item), number) for item, number in numbers.items()]
    is_literal = {number in named for named, number in linked if named} == {True}
    for item in siblings:
        facts = ["behind the numbers" if item in behind else "ahead of them"]
        if item in numbers:
            facts = ["number" if current is None else f"number {_step(current, numbers[item])}"]
        elif item in behind and current is not None:
            steps = (step for step in (1, 0) if current + step in _numbers_linked(item))
            facts.append(f"leads on by {next(steps, 'more') if is_literal else None}")
            facts.append(f"{facts[-1]}, from the end {current == numbers[items[-1]]}")
        for element in () if item.is_text else item.element.iter("*"):
            yield from ((element, f"pager: {fact}") for fact in facts)


def _numbers_linked(item: Node) -> set[int]:
    addresses = " ".join(node.get("href") or "" for node in item.walk() if not node.is_text)
    return {int(number) for _, number in _KEYED_NUMBER.findall(addresses)}


def _current(numbers: dict[Node, int]) -> int | None:
    """The number that is marked, or is no link, or looks unlike the others, or is left out."""

    def looks(item: Node) -> tuple[bool, bool, object]:
        parts = [node for node in item.walk() if not node.is_text]
        is_marked = any(node.get("aria-current") not in (None, "false") for node in parts)
        is_link = any(address_in(node.element, "href") for node in parts)
        return (
            is_marked,
            not is_link,
            tuple((node.tag, node.roles, len(node.classes)) for node in parts),
        )

    seen = {number: looks(item) for item, number in numbers.items()}
    for aspect in range(3):
        counts = Counter(look[aspect] for look in seen.values())
        odd = [n for n, look in seen.items() if look[aspect] and counts[look[aspect]] == 1]
        if odd:  # The first and the last item often have a class of their own too.
            return min(odd, key=lambda number: number in (min(seen), max(seen)))
    return next((n - 1 for n in seen if n - 1 not in seen and n - 2 in (0, *seen)), None)


def _address_bags(there: str, here: str) -> Iterator[Bag]:
    """How the address differs from the page's own."""
    words, own_words = set(_WORD.findall(there)), set(_WORD.findall(here))
    own_numbers = _KEYED_NUMBER.findall(here)
    changed = [pair for pair in _KEYED_NUMBER.findall(there) if pair not in own_numbers]
    yield f"address adds {_size(len(words - own_words), 2)}", ""
    yield f"address drops {_size(len(own_words - words), 2)}", ""
    steps = []
    for key, number in changed:
        before = dict(own_numbers).get(key)
        steps.append(
            (_step(int(before), int(number)) if before else f"={min(int(number), 4)}", key)
        )
    # Tokens and time stamps change too, so only the likeliest page number is described.
    step, key = min(steps, key=lambda pair: pair[0] not in ("+1", "=2"), default=("none", ""))
    yield f"address step {step}", key[-12:]
    yield f"address step {step}, alone {len(changed) == 1 and len(words ^ own_words) <= 2}", ""


def _step(old: int, new: int) -> str:
    return f"{max(-2, min(new - old, 2)):+d}"


def _size(count: int, most: int = 4) -> int:
    """0, 1, 2 to 3, 4 to 7, or more."""
    return min(count.bit_length(), most)
