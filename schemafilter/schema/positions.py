"""Evaluates many XPaths that differ only in a position, such as ``li[1]`` to ``li[10000]``.

libxml2 walks the page for each one, which takes square time for a long list. Here the path up to
the position is evaluated once, and the position is looked up.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import Any

from lxml.etree import _Element as Element

_TEST = r"""\[(?:[^\[\]'"]|'[^']*'|"[^"]*")*+\]"""
_NAME = r"//?(?:[\w-]++|\*)"
_STEPS = rf"(?:{_NAME}(?:{_TEST})*)+"
_TAIL = rf"(?:{_NAME}(?:{_TEST})*+)*+(?://?text\(\)(?:{_TEST})*|/@[\w-]+)?"
_NTH_CHILD = re.compile(rf"(?P<path>{_STEPS})\[(?P<nth>\d{{1,9}})\](?P<tail>{_TAIL})")
_NTH_OF_ALL = re.compile(rf"\((?P<path>{_STEPS})\)\[(?P<nth>\d{{1,9}})\](?P<tail>{_TAIL})")


class PositionCache:
    """The XPath results of one page."""

    def __init__(self, root: Element) -> None:
        self._tree = root.getroottree()
        self._by_position: dict[tuple[str, bool], dict[int, list[Element]]] = {}

    def select(self, xpath: str) -> Any:
        """Return what lxml's ``xpath`` returns."""
        parts = _NTH_CHILD.fullmatch(xpath) or _NTH_OF_ALL.fullmatch(xpath)
        if parts is None:
            return self._tree.xpath(xpath)
        found = self._numbered(parts["path"], parts.re is _NTH_CHILD).get(int(parts["nth"]), [])
        if not parts["tail"] or not found:
            return found
        # Below several elements, which may lie in one another, a node could be found twice.
        return found[0].xpath("." + parts["tail"]) if len(found) == 1 else self._tree.xpath(xpath)

    def _numbered(self, path: str, within_parent: bool) -> dict[int, list[Element]]:
        if (path, within_parent) not in self._by_position:
            numbered = self._by_position[path, within_parent] = defaultdict(list)
            seen: Counter[Element | None] = Counter()
            for element in self.select(path):
                parent = element.getparent() if within_parent else None
                seen[parent] += 1
                numbered[seen[parent]].append(element)
        return self._by_position[path, within_parent]
