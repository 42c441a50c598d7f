"""The template that an algorithm finds, and the schema types that it stands for."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from schemafilter import ADDRESS_ATTRIBUTES, Instance, Kind, Node, SchemaType
from schemafilter_classic.tokens import MarkupToken


@dataclass(eq=False)
class TemplateNode:
    """One place in the template, with the tokens that fill it. Text tokens make it a field."""

    tokens: list[MarkupToken]
    body: Sequence[Term] = ()


@dataclass(eq=False)
class Group:
    """Neighbours that repeat, or are missing, together."""

    kind: Kind
    body: Sequence[Term] = field(repr=False)
    blocks: list[list[MarkupToken]] = field(repr=False)
    """Its occurrences, each a run of sibling tokens."""


Term = TemplateNode | Group
_POSITION = attrgetter("position")


def to_types(terms: Sequence[Term], parents: Sequence[Instance]) -> list[SchemaType]:
    """Return the children of the type whose instances are ``parents``."""
    return list(_types(terms, {node: parent for parent in parents for node in parent.nodes}))


def _types(terms: Sequence[Term], owners: dict[Node, Instance]) -> Iterator[SchemaType]:
    for term in terms:
        if isinstance(term, TemplateNode):
            yield from _basic_types(term, owners)
            yield from _types(term.body, owners)
            continue
        instances = []
        for block in sorted(term.blocks, key=lambda block: block[0].position):
            nodes = [node for token in block for node in token.nodes]
            instances.append(_owner(block[0], owners).child(*nodes))
        if children := to_types(term.body, instances):
            yield SchemaType(term.kind, instances, children)


def _basic_types(slot: TemplateNode, owners: dict[Node, Instance]) -> Iterator[SchemaType]:
    attribute = ADDRESS_ATTRIBUTES.get(slot.tokens[0].tag)
    if attribute or slot.tokens[0].is_text:
        values = [
            _owner(token, owners).child(*token.nodes, attribute=attribute)
            for token in sorted(slot.tokens, key=_POSITION)
        ]
        if values := [value for value in values if value.text]:
            yield SchemaType(Kind.BASIC, values)


def _owner(token: MarkupToken, owners: dict[Node, Instance]) -> Instance:
    node = token.nodes[0]
    while node not in owners:
        assert node.parent is not None
        node = node.parent
    return owners[node]


def siblings_from(first: MarkupToken, last: MarkupToken) -> list[MarkupToken]:
    """Return the run of siblings from one token to another."""
    assert first.parent is not None
    siblings = first.parent.children
    start, end = (bisect_left(siblings, token.position, key=_POSITION) for token in (first, last))
    return siblings[start : end + 1]
