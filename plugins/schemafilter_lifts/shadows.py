"""Brings out content that a page keeps apart: in shadow roots, or for readers without scripts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemafilter import Node, settable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

LEAST_FALLBACK = 400
"""Characters. A ``noscript`` with fewer only asks the reader to switch scripts on."""
_SHADOW_MODES = ("shadowrootmode", "shadowroot", "shadowmode")
"""The standard's attribute, its draft's, and the one in Chromium's MHTML."""


def lift_noscript(body: Element) -> Iterator[Element]:
    """Show each ``noscript`` that says more than all the rest of the page, as a forum's does."""
    sizes = {element: len(Node(element).text) for element in body.iter("noscript")}
    if sum(sizes.values()) >= LEAST_FALLBACK:
        shown = len(Node(body).text)
        for element, size in sizes.items():
            if size >= max(LEAST_FALLBACK, shown):
                element.tag = "div"
                yield element


def lift_shadows(body: Element) -> Iterator[Element]:
    """Replace each host's children by its shadow root's, with the former in the slots."""
    for shadow in reversed(list(body.iter("template"))):
        host = shadow.getparent()
        if host is None or not any(map(shadow.get, _SHADOW_MODES)):
            continue
        slots: dict[str, Element] = {}
        for slot in shadow.iter("slot"):
            slots.setdefault(slot.get("name", ""), slot)
        for name, pieces in _light_content(host, shadow).items():
            if name in slots:
                _put(pieces, slots[name])
        host.text, host[:] = settable(shadow.text or ""), list(shadow)
        for slot in slots.values():
            slot.tag = "div" if len(slot) else "span"
        yield host


def _light_content(host: Element, shadow: Element) -> dict[str, list[Element | str]]:
    """The host's own elements and texts, by the name of the slot that each asks for."""
    content: dict[str, list[Element | str]] = {"": [host.text or ""]}
    for child in host:
        if child is not shadow:
            content.setdefault(child.get("slot", ""), []).append(child)
        content[""].append(child.tail or "")
    return {
        name: pieces
        for name, pieces in content.items()
        if any(not isinstance(piece, str) or piece.strip() for piece in pieces)
    }


def _put(pieces: list[Element | str], slot: Element) -> None:
    slot.text, slot[:] = "", []
    for piece in pieces:
        if not isinstance(piece, str):
            slot.append(piece)
            piece.tail = ""
        elif len(slot):
            slot[-1].tail = (slot[-1].tail or "") + settable(piece)
        else:
            slot.text = (slot.text or "") + settable(piece)
