"""RoadRunner (Crescenzi, Mecca and Merialdo, 2001).

The first record's tokens are the wrapper, a regular expression without unions. Each further record
is parsed against it, and each mismatch makes it more general::

    <b>Walden</b> <i>Thoreau</i>
    <b>Nature</b> <i>Emerson</i> <i>Ziff</i> <img>
    <b>#text</b> (<i>#text</i>)+ (<img>)?

Two different strings make a field. Two different tags make a repeat or an optional; mismatches.py
searches for the choices that get through both sides.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from schemafilter import Instance, Kind, SchemaType
from schemafilter_classic.mismatches import MismatchSolver, Symbol, repeats_in
from schemafilter_classic.template import Group, TemplateNode, Term, siblings_from, to_types
from schemafilter_classic.tokens import MarkupToken, tokenize


def induce(samples: Sequence[Instance]) -> list[SchemaType]:
    records = tokenize(samples)
    if not records:
        return []
    matcher = MismatchSolver()
    wrapper = matcher.read(records[0])
    for record in records[1:]:
        wrapper = matcher.generalise(wrapper, matcher.read(record))
    return to_types(list(_terms(wrapper.body)), samples)


def _terms(patterns: Sequence[Symbol]) -> Iterator[Term]:
    """Put the brackets round repeats and optionals."""
    done = 0
    for start, end in repeats_in(patterns):
        yield from _with_optionals(patterns[done:start])
        body = patterns[start:end]
        yield Group(Kind.SET, [_slot(pattern) for pattern in body], _blocks(body))
        done = end
    yield from _with_optionals(patterns[done:])


def _with_optionals(patterns: Sequence[Symbol]) -> Iterator[Term]:
    def present_in(pattern: Symbol) -> set[MarkupToken | None] | None:
        return {token.parent for token in pattern.tokens} if pattern.optional else None

    for parents, together in groupby(patterns, present_in):
        body = list(together)
        slots = [_slot(pattern) for pattern in body]
        yield from [Group(Kind.OPTIONAL, slots, _blocks(body))] if parents else slots


def _slot(pattern: Symbol) -> TemplateNode:
    return TemplateNode(pattern.tokens, list(_terms(pattern.body)))


def _blocks(body: Sequence[Symbol]) -> list[list[MarkupToken]]:
    """Cut the tokens of some neighbours into occurrences: a new one starts at each step back."""
    step = {token: index for index, pattern in enumerate(body) for token in pattern.tokens}
    tokens = sorted(step, key=lambda token: token.position)
    spans = [[tokens[0], tokens[0]]]
    for previous, token in pairwise(tokens):
        if token.parent is previous.parent and step[token] > step[previous]:
            spans[-1][1] = token
        else:
            spans.append([token, token])
    return [siblings_from(first, last) for first, last in spans]
