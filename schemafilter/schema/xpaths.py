"""Between XPaths and the nodes of a page, in both directions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.schema.positions import PositionCache

MOST_SPELLINGS = 64
"""Each table on a path may or may not have a ``tbody``; this covers six tables in one another."""

_BODY_STEP = re.compile(r"(/tbody(?:\[1\])?(?=/)|(?=/tr\b)(?<!/tbody)(?<!/tbody\[1\])(?<!/))")
_PLAIN_NAME = re.compile(r"[a-z][a-z0-9_-]*")


class XPathError(ValueError):
    """An XPath does not name exactly one node. The message goes on from "the XPath ..."."""


class PageIndex:
    """Finds the nodes of one page by XPath, and writes their XPaths."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._paths: dict[Element, str] = {}
        self._positions = PositionCache(page.root)

    @cached_property
    def _nodes(self) -> dict[tuple[Element, bool, bool], Node]:
        return {(node.element, node.is_text, node.is_tail): node for node in self.page.order}

    def find(self, xpath: str) -> tuple[Node, str | None]:
        """Return the one node that an XPath finds, and the attribute if it addresses one."""
        found = self._evaluate(xpath)
        if len(found) != 1:
            how_many = f"{len(found)} nodes, not one," if found else "nothing"
            raise XPathError(f"finds {how_many} in {self.page.name}")
        hit = found[0]
        if isinstance(hit, Element) and isinstance(hit.tag, str):
            return self._node(hit), None
        owner = hit.getparent() if isinstance(hit, etree._ElementUnicodeResult) else None
        if owner is None:
            raise XPathError("finds no element, text or attribute")
        if hit.is_attribute:
            return self._node(owner), hit.attrname
        known = self._nodes.get((owner, True, hit.is_tail))
        parent = self._node(owner.getparent() if hit.is_tail else owner)
        return known or Node(owner, parent, raw=str(hit), is_tail=hit.is_tail), None

    def _evaluate(self, xpath: str) -> list[Any]:
        for spelling in islice(_spellings(xpath), MOST_SPELLINGS):
            try:
                found = self._positions.select(spelling)
            except (etree.XPathError, ValueError) as error:
                raise XPathError(f"is not valid ({error})") from error
            if not isinstance(found, list):
                raise XPathError("computes a value; it must find a node")
            if found:
                return found
        return []

    def _node(self, element: Any) -> Node:
        """An element that a reader does not meet, such as ``title``, gets a node of its own."""
        key = (element, False, False)
        if key not in self._nodes:
            parent = element.getparent()
            self._nodes[key] = Node(element, None if parent is None else self._node(parent))
        return self._nodes[key]

    def xpath(self, node: Node, attribute: str | None = None) -> str:
        if not node.is_text:
            path = self._path(node.element)
            if attribute is None:
                return path
            plain = _PLAIN_NAME.fullmatch(attribute)
            return f"{path}/@{attribute}" if plain else f"{path}/@*[name()={attribute!r}]"
        parent: Any = node.element.getparent() if node.is_tail else node.element
        texts = [(text.getparent(), text.is_tail) for text in parent.xpath("text()")]
        return f"{self._path(parent)}/text()[{texts.index((node.element, node.is_tail)) + 1}]"

    def _path(self, element: Element) -> str:
        if element not in self._paths:
            parent = element.getparent()
            if parent is None:
                return f"/{element.tag!s}"
            above = self._path(parent)
            seen: Counter[str] = Counter()
            for position, child in enumerate(parent.iterchildren(etree.Element), 1):
                tag = str(child.tag)
                seen[tag] += 1
                step = f"{tag}[{seen[tag]}]" if _PLAIN_NAME.fullmatch(tag) else f"*[{position}]"
                self._paths[child] = f"{above}/{step}"
        return self._paths[element]


def _spellings(xpath: str) -> Iterator[str]:
    """The XPath as given, then with and without each ``tbody``: browsers add it, lxml does not."""
    yield xpath
    pieces = _BODY_STEP.split(xpath)
    choices = [
        (piece, "" if piece else "/tbody") if i % 2 else (piece,) for i, piece in enumerate(pieces)
    ]
    yield from map("".join, islice(product(*choices), 1, None))


def run_from(first: Node, span: int) -> list[Node] | None:
    """Return ``span`` siblings from ``first`` on. Text between them is taken, not counted."""
    if span == 1:
        return [first]
    siblings = first.parent.children if first.parent else []
    run, missing = [first], span - 1
    for node in siblings[siblings.index(first) + 1 :] if first in siblings else ():
        run.append(node)
        missing -= not node.is_text
        if not missing:
            return run
    return None
