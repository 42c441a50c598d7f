"""ExAlg (Arasu and Garcia-Molina, 2003).

Count each token in every sample. Tokens with the same counts form a class, and the classes that
are frequent and ordered are the template::

    <b>Walden</b> <i>Thoreau</i>                        b    (1, 1)   in every record
    <b>Nature</b> <i>Emerson</i> <i>Ziff</i> <img>      i    (1, 2)   a set
                                                        img  (0, 1)   an optional

Only tokens with the same path are compared, so the counting goes down one element at a time, and
classes nest properly. It is done again in each gap of a class, which tells more tokens apart.
Whatever no class explains is data.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from schemafilter import Instance, Kind, SchemaType
from schemafilter_classic.roles import Role, Span, roles_of
from schemafilter_classic.template import Group, TemplateNode, Term, to_types
from schemafilter_classic.tokens import TEXT, MarkupToken, tokenize

MIN_SUPPORT = 2
"""A class must be in this many samples. In just one, template and data cannot be told apart."""

MAX_NESTING = 150
"""Classes within the gaps of classes, at most. It bounds the recursion on freak pages."""


def induce(samples: Sequence[Instance]) -> list[SchemaType]:
    records = tokenize(samples)
    support = min(MIN_SUPPORT, len(records))
    terms = _explain([record.children for record in records], support, MAX_NESTING)
    return to_types(terms, samples)


def _explain(spans: list[Span], support: int, depth: int) -> list[Term]:
    """Return the template of some runs of siblings that stand in the same place."""
    roles = roles_of(spans)
    terms: list[Term] = []
    # What a set or an optional covers is taken out, and the rest is looked at again.
    while depth and (found := _best_class(spans, roles, support)):
        cuts = [_cut(span, roles, found) for span in spans]
        blocks = [block for turns, _ in cuts for block in turns]
        outside = [gaps for _, gaps in cuts]
        body = _explain_class(blocks, found, roles, support, depth - 1)
        counts = {len(gaps) - 1 for gaps in outside}
        if counts == {1}:
            before, after = ([gaps[side] for gaps in outside] for side in (0, 1))
            terms += _explain(before, support, depth - 1) + body
            return _in_page_order(terms + _explain(after, support, depth - 1))
        terms.append(Group(Kind.SET if max(counts) > 1 else Kind.OPTIONAL, body, blocks))
        spans = [[token for gap in gaps for token in gap] for gaps in outside]
    return _in_page_order(terms + list(_data(spans)))


def _explain_class(
    blocks: list[Span], found: set[Role], roles: dict[MarkupToken, Role], support: int, depth: int
) -> list[Term]:
    """Explain each token of a class, and each gap between two of them."""
    places = [[k for k, token in enumerate(block) if roles[token] in found] for block in blocks]
    terms: list[Term] = []
    for step in range(len(found)):
        if step:
            gaps = [b[at[step - 1] + 1 : at[step]] for b, at in zip(blocks, places, strict=True)]
            terms += _explain(gaps, support, depth)
        tokens = [block[at[step]] for block, at in zip(blocks, places, strict=True)]
        terms.append(
            TemplateNode(tokens, _explain([each.children for each in tokens], support, depth))
        )
    return terms


def _best_class(spans: list[Span], roles: dict[MarkupToken, Role], support: int) -> set[Role]:
    """Choose the outermost class: once in every span if there is one, else the most frequent."""
    counts: dict[Role, Counter[int]] = defaultdict(Counter)
    for number, span in enumerate(spans):
        for token in span:
            counts[roles[token]][number] += 1
    classes: dict[tuple[tuple[int, int], ...], list[Role]] = defaultdict(list)
    for role, vector in counts.items():
        if vector.total() >= support:
            classes[tuple(vector.items())].append(role)

    def rank(vector: tuple[tuple[int, int], ...]) -> tuple[bool, int, int]:
        everywhere_once = len(vector) == len(spans) and all(count == 1 for _, count in vector)
        return everywhere_once, len(classes[vector]), len(vector)

    if not classes:
        return set()
    members = classes[max(classes, key=rank)]
    if _is_valid(spans, roles, set(members)):
        return set(members)
    ordered: set[Role] = set()
    for role in sorted(members, key=lambda role: role[0] == TEXT):
        if _is_valid(spans, roles, ordered | {role}):
            ordered.add(role)
    return ordered


def _is_valid(spans: list[Span], roles: dict[MarkupToken, Role], members: set[Role]) -> bool:
    """Whether the members come as turns of one sequence, and no other role straddles a turn."""
    order: list[Role] = []
    inside: set[Role] = set()
    outside: set[Role] = set()
    for span in spans:
        sequence = [roles[token] for token in span if roles[token] in members]
        order = order or sequence[: len(members)]
        if sequence != order * (len(sequence) // len(members)):
            return False
        blocks, gaps = _cut(span, roles, members)
        if not all(_adjoin(*pair) for block in blocks for pair in pairwise(block)):
            return False
        inside.update(roles[token] for block in blocks for token in block)
        outside.update(roles[token] for gap in gaps for token in gap)
    # The gaps of a class that is once in every span tell such roles apart.
    is_root = all(sum(roles[token] in members for token in span) == len(members) for span in spans)
    return is_root or inside.isdisjoint(outside)


def _cut(
    span: Span, roles: dict[MarkupToken, Role], members: set[Role]
) -> tuple[list[Span], list[Span]]:
    """Return the turns of a class, and what is before, between and after them."""
    places = [k for k, token in enumerate(span) if roles[token] in members]
    size = len(members)
    turns = [(places[k], places[k + size - 1] + 1) for k in range(0, len(places), size)]
    bounds = pairwise([(0, 0), *turns, (len(span), len(span))])
    return [span[start:end] for start, end in turns], [span[a[1] : b[0]] for a, b in bounds]


def _data(spans: list[Span]) -> Iterator[TemplateNode]:
    """Make a field of what is left; the k-th stretch of each span is the k-th field."""
    fields: dict[int, list[MarkupToken]] = defaultdict(list)
    for span in spans:
        runs: list[list[MarkupToken]] = []
        for token in span:
            if runs and _adjoin(runs[-1][-1], token):
                runs[-1].append(token)
            else:
                runs.append([token])
        for number, run in enumerate(runs):
            nodes = tuple(node for token in run for node in token.nodes)
            fields[number].append(MarkupToken(TEXT, nodes, run[0].parent, run[0].position))
    return map(TemplateNode, fields.values())


def _adjoin(left: MarkupToken, right: MarkupToken) -> bool:
    return left.position + left.size == right.position


def _in_page_order(terms: list[Term]) -> list[Term]:
    def usual_place(term: Term) -> float:
        firsts = (
            term.tokens if isinstance(term, TemplateNode) else [block[0] for block in term.blocks]
        )
        return sum(t.position - (t.parent or t).position for t in firsts) / len(firsts)

    return sorted(terms, key=usual_place)
