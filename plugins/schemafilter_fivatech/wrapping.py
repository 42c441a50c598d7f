"""Looks through wrapping elements that only some samples have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from schemafilter import Node
from schemafilter_fivatech.shapes import Shapes

MOSTLY = 0.8

Markup = tuple[str, frozenset[str]]


def without_wrappers(siblings: Sequence[Sequence[Node]]) -> Sequence[Sequence[Node]]:
    """Replace an element by its children where, in other samples, these stand in its place."""
    present = [{(node.tag, node.roles) for node in nodes if node.roles} for nodes in siblings]
    seen = Counter(markup for markups in present for markup in markups)
    if not seen:
        return siblings

    def is_wrapper(node: Node, beside: set[Markup]) -> bool:
        inner = {(child.tag, child.roles) for child in node.children if child.children}
        elsewhere = [one for one in inner if seen[one] and one not in beside]
        more = sum((child.tag, child.roles) in beside for child in node.children)
        if more > 1 and more >= MOSTLY * len(node.children) and (node.tag, node.roles) not in inner:
            return True  # "Show more": the rest of a list, wrapped beside its first elements.
        is_partial = not node.roles or seen[node.tag, node.roles] < len(siblings)
        return is_partial and not node.is_inline and 2 * len(elsewhere) > len(inner)

    return [
        [one for node in nodes for one in (node.children if is_wrapper(node, beside) else [node])]
        for nodes, beside in zip(siblings, present, strict=True)
    ]


def chains_to_text(elements: Sequence[Node], shapes: Shapes) -> list[list[Node]] | None:
    """Return each element's way down to its text, if all hold one text but are wrapped unalike.

    A name may be a link in one record and plain in the next; a count may be in ``span.hot`` here
    and in ``span.warm`` there. It is one field all the same.
    """
    chains = []
    for element in elements:
        chain = [element]
        while True:
            filled = [node for node in chain[-1].children if not shapes.of(node).is_empty]
            if len(filled) != 1 or filled[0].is_text:
                break
            chain.append(filled[0])
        if shapes.of(element).images or (filled and not _is_one_text(filled, shapes)):
            return None
        chains.append(chain)
    ways = {
        tuple((node.tag, node.roles) for node in chain[1:])
        for chain in chains
        if shapes.of(chain[0]).texts
    }
    # Markup that stands beside the text in another sample is a field of its own.
    beside = {
        (n.tag, n.roles) for chain in chains for n in chain[-1].children if n.roles and n.text
    }
    is_field = any(step in beside for way in ways for step in way)
    return chains if len(ways) > 1 and not is_field else None


def _is_one_text(nodes: list[Node], shapes: Shapes) -> bool:
    is_flowing = all(shapes.of(node).is_flowing for node in nodes)
    return is_flowing and any(node.is_text for node in nodes)
