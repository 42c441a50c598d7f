"""Pages, samples and trees from a few lines of HTML and XPath."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from schemafilter.pages.load import parse_page
from schemafilter.pages.page import Page
from schemafilter.plugin.context import Context
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.plugin.running import inducer
from schemafilter.schema.source import Source
from schemafilter.schema.types import Instance, Kind, SchemaType, assign_ids

Pages = str | Page | Sequence[str | Page]
"""Markup or a parsed page, or several of them."""


@dataclass(frozen=True)
class Place:
    """A type to be built; see ``at``."""

    kind: Kind
    xpath: str
    children: tuple[Place, ...]
    name: str | None


def page(html: str, *, name: str = "page.html", url: str | None = None) -> Page:
    """Parse a document or a fragment."""
    return parse_page(html, name=name, url=url)


def samples(pages: Pages, xpath: str | None = None) -> list[Instance]:
    """Return what an extractor gets: each page's body, or the elements that ``xpath`` finds."""
    bodies = [Instance(page, [page.body]) for page in _parsed(pages)]
    return bodies if xpath is None else [each for body in bodies for each in _find(body, xpath)]


def at(kind: Kind | str, xpath: str, *children: Place, name: str | None = None) -> Place:
    """Describe a type whose instances ``xpath`` finds from each instance of its parent."""
    return Place(Kind(kind), xpath, children, name)


def source(
    pages: Pages, *types: Place, name: str = "site", registry: Registry | None = None
) -> Source:
    """Build a tree over the pages' bodies: from ``types``, or else with the default extractor.

    >>> tree = source("<li><b>Walden</b></li>", at("set", ".//li", at("basic", "b"))).root
    >>> outline(tree.children)
    [{'set': [['Walden']]}]
    """
    parsed = _parsed(pages)
    root = SchemaType(Kind.TUPLE, samples(parsed))
    if types:
        root.children = [_build(place, root) for place in types]
    else:
        inducer(registry or load_plugins())(root)
    assign_ids(root)
    return Source(name, root, parsed)


def context(*sources: Source, registry: Registry | None = None, **others: Any) -> Context:
    """Return what a pass gets. ``others`` are ``references``, ``rules`` and ``options``."""
    registry = registry or load_plugins()
    return Context(list(sources), registry, inducer(registry), **others)


def outline(types: Iterable[SchemaType]) -> list[Any]:
    """Return types as plain data: a leaf is its values, and any other is ``{kind: children}``."""
    return [
        {str(member.kind): outline(member.children)} if member.children else member.values
        for member in types
    ]


def _parsed(pages: Pages) -> list[Page]:
    given = [pages] if isinstance(pages, str | Page) else pages
    return [
        page(member, name=f"{number}.html") if isinstance(member, str) else member
        for number, member in enumerate(given, 1)
    ]


def _build(place: Place, parent: SchemaType) -> SchemaType:
    instances = [each for holder in parent.instances for each in _find(holder, place.xpath)]
    if not instances:
        raise ValueError(f"{place.xpath!r} finds nothing")
    built = SchemaType(place.kind, instances, name=place.name)
    built.children = [_build(child, built) for child in place.children]
    return built


def _find(parent: Instance, xpath: str) -> Iterator[Instance]:
    top = parent.nodes[0]
    nodes = {(node.element, node.is_text, node.is_tail): node for node in top.walk()}
    results: Any = top.element.xpath(xpath)
    for found in results:
        attribute = getattr(found, "attrname", None)
        if not isinstance(found, str):
            key = (found, False, False)
        elif attribute or found.strip():
            string: Any = found
            key = (string.getparent(), not attribute, string.is_tail)
        else:
            continue
        if key not in nodes:
            raise ValueError(
                f"{xpath!r} finds something outside {top!r}, or a part that is not read"
            )
        yield parent.child(nodes[key], attribute=attribute)
