"""Candidates outside a record's text: attributes, JSON-LD, scripts, addresses and headings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemafilter.learning.asked.candidates import (
    SHORT,
    Candidate,
    RecordText,
    literal,
    step_for,
)
from schemafilter.pages.embedded.paths import texts_by_path
from schemafilter.pages.nodes import Node, tidy
from schemafilter.values.vocabulary import plain_words
from schemafilter.wrapper.apply.selecting import Scope, cut_out
from schemafilter.wrapper.model import Selector

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_READ = re.compile(r"content|datetime|value|title|alt|aria-label|href|src|data-[a-z\d_-]+")
_OF_THE_PARENT = frozenset({"name", "text", "value", "@value", "url", "contentUrl"})
"""``{"author": {"name": ...}}`` is the author."""
_ASSIGNED = r"""["']?\s?[:=]\s?\[?["']?((?<=")[^"\\<>]{1,120}(?=")|(?<=')[^'\\<>]{1,120}(?=')|\d[\d.]*+(?=\s?[,;}\]]))"""  # noqa: E501
_PAIR = re.compile(rf"""(?<=[{{,\s"'.])([A-Za-z_]\w{{1,30}}+){_ASSIGNED}""")
_ADDRESS_CUTS = (
    r"^[^?#]*[/_.-]([a-z]{0,4}\d{4,}[a-z\d]*)(?:[/_.-][^\d?#]*)?(?:[?#].*)?$",
    r"^[^?#]*/((?=[a-z]*\d)[a-z\d]{5,16})(?:\.\w+|/[^?#]*)?(?:[?#].*)?$",
    r"[?&]\w*(?:id|sku|code|no)=([\w-]+)",
)
"""Where an address has an identifier: in its last long number, a whole segment, or its query."""


def statements(text: RecordText) -> list[Candidate]:
    scope = text.scope
    found = [*_attributes(text), *_sections(scope)]
    if scope.is_page:
        found += [*_linked(scope), *_head(scope), *_scripts(scope)]
    return found


def _sections(scope: Scope) -> Iterator[Candidate]:
    """The heading or caption that a list's record stands under."""
    for slot in scope.inherited:
        yield Candidate(scope.slots[slot][0], "section", way=Selector(slot=slot))


def _attributes(text: RecordText) -> Iterator[Candidate]:
    for node in text.nodes:
        if node.is_text:
            continue
        yield from _attributes_of(node.element, node, "")
        for child in node.element.iterchildren("meta", "link", "input"):
            name = next((one for one in ("itemprop", "name", "id", "class") if child.get(one)), "")
            test = f"[@{name}={literal(child.get(name, ''))}]" if name else ""
            yield from _attributes_of(child, node, f"/{child.tag!s}{test}")


def _attributes_of(element: Element, node: Node, below: str) -> Iterator[Candidate]:
    stated = element.get("itemprop") or element.get("property")
    is_control = element.tag in ("button", "input") or element.get("role") == "button"
    usable = "[not(@disabled)]" * is_control
    if is_control and element.get("disabled") is not None:
        return
    for name, raw in element.items():
        names_control = name in ("class", "id", "name") and (is_control or element.tag == "a")
        if not (names_control or _READ.fullmatch(name)) or not 0 < len(raw) <= SHORT * 3:
            continue
        way = Selector(xpath=f"{below}{usable}/@{name}")
        if names_control:
            yield Candidate(tidy(raw), "control", node, way=way)
        elif stated and name in ("content", "href", "src", "datetime", "value"):
            yield Candidate(tidy(raw), "meta", node, plain_words(stated), name, way=way)
        else:
            key = element.get("name") or element.get("id") or "" if below else name
            key = plain_words(key.removeprefix("data-"))
            yield Candidate(tidy(raw), "attribute", node, key, name, way=way)


def _head(scope: Scope) -> Iterator[Candidate]:
    seen: Counter[tuple[str, str]] = Counter()
    for element in scope.root.iter("meta", "link"):
        name = next((one for one in ("property", "name", "rel") if element.get(one)), "")
        if not name and (parent := element.getparent()) is not None and parent.tag == "head":
            name = "itemprop"
        key, holder = element.get(name or "-"), "content" if element.tag == "meta" else "href"
        if key and (value := tidy(element.get(holder, ""))):
            xpath = f"//{step_for(str(element.tag))}[@{name}={literal(key)}]/@{holder}"
            way = Selector(xpath=xpath, nth=seen[name, key] or None)
            seen[name, key] += 1
            own = re.sub(r"^(?:og|twitter|dc|dcterms|product|article)[:.]", "", key, flags=re.I)
            words = plain_words(own)
            yield Candidate(value, "meta", None, words, holder, way=way, rivals=seen[name, key])
    if title := tidy(scope.root.findtext(".//title") or ""):
        yield Candidate(title, "title", way=Selector(xpath="(//title)[1]/text()"))
    if address := scope.page.url:
        yield Candidate(address, "address", None, "url", "href", way=Selector(address=True))
        for cut in _ADDRESS_CUTS:
            if value := cut_out(cut, address):
                yield Candidate(value, "address", way=Selector(address=True, cut=cut))


def _linked(scope: Scope) -> Iterator[Candidate]:
    for path, values in texts_by_path(scope.embedded.source("jsonld")).items():
        *above, last = path.split(".")
        if last == "streetAddress":
            way = Selector(fact=f"jsonld:{'.'.join(above)}", join=", ")
            around = plain_words(" ".join(above[:-1]))
            for whole in scope.read(way, {}):
                yield Candidate(whole, "linked", None, "address", around, way=way)
        if last.startswith("@") and last != "@value":
            continue
        if last in _OF_THE_PARENT and len(above) > 1:
            last = above.pop()
        if last == "itemListElement" and len(above) > 1:
            last = above.pop()
        key, around, count = plain_words(last), plain_words(" ".join(above)), len(set(values))
        way = Selector(fact=f"jsonld:{path}")
        yield Candidate(values[0], "linked", None, key, around, way=way, rivals=count)
        if count > 1:
            joined = ", ".join(dict.fromkeys(values))
            yield Candidate(joined, "linked", None, key, around, tuple(values), way)


def _scripts(scope: Scope) -> Iterator[Candidate]:
    """The first value that the scripts give each key. No script is run."""
    values: dict[str, dict[str, None]] = {}
    for script in scope.root.iter("script"):
        if "ld+json" not in script.get("type", ""):
            for key, value in _PAIR.findall(script.text or ""):
                values.setdefault(key, {})[value] = None
    for key, found in values.items():
        xpath = f"//script[not(contains(@type, 'ld+json'))][contains(., '{key}')]/text()"
        way = Selector(xpath=xpath, cut=rf"""[{{,\s"'.](?-i:{key}){_ASSIGNED}""")
        value = tidy(next(iter(found)))
        yield Candidate(value, "script", None, plain_words(key), way=way, rivals=len(found))
