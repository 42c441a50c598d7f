"""Puts a page through lifts.

A wrapper names each lift with its arguments, as in ``"sections h2 li.change"``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache
from inspect import unwrap
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter.errors import InputError
from schemafilter.pages.page import Page
from schemafilter.plugin.parts import Lift as Lift

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

    from schemafilter.plugin.registry import Registry

SIGNS = {"cents": ("sup",), "marks": ("sup",), "old-prices": ("del", "s", "strike")}
"""The signs that the wrapper format knows. Any other lift in ``lifts_if_met`` names its own."""

_IS_CROSSED_OUT = etree.XPath("boolean(descendant::*/@style[contains(., 'line-through')])")


def lifted(
    page: Page,
    lifts: Sequence[str],
    if_met: Sequence[str] = (),
    registry: Registry | None = None,
    *,
    in_place: bool = False,
) -> Page:
    """Return the page as a wrapper with these lifts reads it.

    The given one stays as it is, unless ``in_place`` says that nobody else has it.
    """
    if page.is_lifted or not (needed := lifts_for(page.root, lifts, if_met, registry)):
        return page
    copy = replace(page, is_lifted=True) if in_place else working_copy(page)
    for lift in needed:
        run_lift(body_of(copy), lift, registry)
    return copy


def lifts_for(
    element: Element, lifts: Sequence[str], if_met: Sequence[str], registry: Registry | None = None
) -> list[str]:
    """Return a wrapper's lifts, and those whose signs are in the element, in their order."""
    met = [lift for lift in if_met if _has_signs(element, signs_of(lift))]
    needed = [*lifts, *map(_name, met)]
    if not needed:
        return []
    order = list(_offered(frozenset(map(_name, needed)), registry))
    return sorted(needed, key=lambda lift: order.index(_name(lift)))


def _has_signs(element: Element, tags: Sequence[str]) -> bool:
    """A style that crosses an element out counts as the tag ``s``."""
    if next(element.iter(*tags), None) is not None:
        return True
    return "s" in tags and bool(_IS_CROSSED_OUT(element))


def signs_of(lift: str) -> Sequence[str]:
    """Return the tags that call for an entry of ``lifts_if_met``, without loading a plugin."""
    return lift.split()[1:] or SIGNS.get(lift, ())


def run_lift(element: Element, lift: str, registry: Registry | None = None) -> list[Element]:
    """Change an element of a working copy, and return the elements where that was done."""
    return list(_lift(lift, registry).run(element, *lift.split()[1:]))


def function_of(lift: str, registry: Registry | None = None) -> Callable[..., Iterable[Element]]:
    """Return a lift's function as its plugin wrote it, for an export to copy."""
    function: Callable[..., Iterable[Element]] = unwrap(_lift(lift, registry).run)
    return function


def working_copy(page: Page) -> Page:
    """Return a copy for lifts to change. Its nodes must not be read until they have run."""
    root = deepcopy(page.root.getroottree()).getroot()
    twins = list(zip(page.root.iter(), root.iter(), strict=True)) if page.boxes else []
    boxes = {twin: page.boxes[old] for old, twin in twins if old in page.boxes}
    computed = {twin: page.computed[old] for old, twin in twins if old in page.computed}
    return replace(page, root=root, boxes=boxes, computed=computed, is_lifted=True)


def body_of(page: Page) -> Element:
    body = page.root.find("body")
    return page.root if body is None else body


def _name(lift: str) -> str:
    return lift.partition(" ")[0]


def _lift(lift: str, registry: Registry | None) -> Lift:
    return _offered(frozenset([_name(lift)]), registry)[_name(lift)]


def _offered(names: frozenset[str], registry: Registry | None) -> Mapping[str, Lift]:
    if registry is None:
        likely = _installed(only_likely=True)
        registry = likely if names <= likely.lifts.keys() else _installed(only_likely=False)
    for name in sorted(names - registry.lifts.keys()):
        raise InputError(
            f"the wrapper needs a lift that no loaded plugin offers. Install its plugin, or name "
            f"it with --plugin ({registry.unknown('lifts', name)})"
        )
    return registry.lifts


@cache
def _installed(*, only_likely: bool) -> Registry:
    """Importing all plugins slows the start, so those with "lift" in their name are asked first."""
    from schemafilter.plugin.discovery import installed_plugins
    from schemafilter.plugin.registry import load_plugins

    others = [plugin.name for plugin in installed_plugins() if "lift" not in plugin.name]
    return load_plugins(disabled=others if only_likely else ())
