"""A screenshot of a page, with the box of any of its nodes."""

from __future__ import annotations

import copy
import logging
import struct
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemafilter.browser.boxes import add_boxes, screenshot
from schemafilter.errors import PageError
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Box, Page
from schemafilter.values.controls import without_controls

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

log = logging.getLogger("schemafilter")

SMALLEST_SIDE = 2
"""In pixels. Text for screen readers is hidden in a box of one."""

_PNG_SIZE = struct.Struct(">16xII")


@dataclass(frozen=True)
class Picture:
    png: bytes
    boxes: dict[Node, Box]

    @property
    def whole(self) -> Box:
        return Box(0, 0, *_PNG_SIZE.unpack_from(self.png))

    @property
    def base64(self) -> str:
        return b64encode(self.png).decode()

    def box_of(self, nodes: Iterable[Node]) -> Box | None:
        """Return the box around what can be seen of the nodes."""
        return around(filter(None, map(self._visible, nodes)))

    def _visible(self, node: Node) -> Box | None:
        """An element that only holds floats has no size, and an inline one may be overflowed."""
        own = _overlap(self.boxes.get(node), self.whole)
        if node.is_text and node.parent:
            # Text that is cut off with an ellipsis reaches beyond its element.
            return _overlap(own, self.boxes.get(node.parent))
        if own and not node.is_inline:
            return own
        return around(filter(None, (own, self.box_of(node.children))))


def take_picture(page: Page, visual: str) -> Picture | None:
    """A browser measures only elements, so it gets a copy in which each text is one."""
    if visual == "off":
        return None
    twin = Page(page.name, copy.deepcopy(page.root.getroottree()).getroot(), page.url, page.path)
    twin.styles = page.styles
    twins = dict(zip(page.root.iter(), twin.root.iter(), strict=True))
    elements = {
        node: _wrap(twins[node.element], node.is_tail) if node.is_text else twins[node.element]
        for node in page.order
    }
    if not add_boxes([twin], visual):
        return None
    try:
        png = screenshot(twin)
    except PageError as error:
        log.warning("%s, so the report has no picture of it", error)
        return None
    boxes = {node: twin.boxes.get(element) for node, element in elements.items()}
    return Picture(png, {node: box for node, box in boxes.items() if box})


def around(boxes: Iterable[Box]) -> Box | None:
    edges = [(box.x, box.y, box.x + box.width, box.y + box.height) for box in boxes]
    if not edges:
        return None
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def _overlap(box: Box | None, frame: Box | None) -> Box | None:
    if box is None or frame is None:
        return None
    x, y = max(box.x, frame.x), max(box.y, frame.y)
    width = min(box.x + box.width, frame.x + frame.width) - x
    height = min(box.y + box.height, frame.y + frame.height) - y
    return Box(x, y, width, height) if min(width, height) >= SMALLEST_SIDE else None


def _wrap(holder: Element, is_tail: bool) -> Element:
    wrapping = holder.makeelement("schemafilter-text", {"style": "all: unset !important"})
    if is_tail:
        wrapping.text, holder.tail = without_controls(holder.tail or ""), None
        holder.addnext(wrapping)
    else:
        wrapping.text, holder.text = without_controls(holder.text or ""), None
        holder.insert(0, wrapping)
    return wrapping
