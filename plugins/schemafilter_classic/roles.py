"""ExAlg's differentiation of roles: equal tokens that do different jobs are counted apart."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from schemafilter_classic.tokens import TEXT, MarkupToken

Span = list[MarkupToken]
"""Siblings, in page order."""
Role = tuple[object, ...]
"""A token's symbol, then whatever tells it from other tokens with that symbol."""

MAX_FIXED = 12
"""A token that every record has equally often is that many fields; more than this are a list."""

LANDMARK_DEPTH = 4
"""How far inside an element to look for what makes it special."""


def roles_of(spans: list[Span]) -> dict[MarkupToken, Role]:
    """Start from the symbols, and split each role that is used more than once in a span."""
    roles: dict[MarkupToken, Role] = {token: (token.symbol,) for span in spans for token in span}
    splitters: list[Callable[[list[Span]], dict[MarkupToken, object]]] = [
        _by_rank,
        _by_landmark,
        _by_rank,
    ]
    for splitter in splitters:
        for uses in _repeated(spans, roles):
            for token, detail in splitter(uses).items():
                roles[token] += (detail,)
    for uses in _repeated(spans, roles):
        if uses[0][0].is_text:
            _by_gap(spans, roles)
    return roles


def _repeated(spans: list[Span], roles: dict[MarkupToken, Role]) -> list[list[Span]]:
    """For each role that some span has twice, return its tokens in each span that has it."""
    uses: dict[Role, dict[int, Span]] = defaultdict(lambda: defaultdict(list))
    for number, span in enumerate(spans):
        for token in span:
            uses[roles[token]][number].append(token)
    return [
        list(by_span.values()) for by_span in uses.values() if max(map(len, by_span.values())) > 1
    ]


def _by_rank(uses: list[Span]) -> dict[MarkupToken, object]:
    """Three cells in every row are the first, the second and the third."""
    if len(set(map(len, uses))) > 1 or len(uses[0]) > MAX_FIXED:
        return {}
    return {token: rank for tokens in uses for rank, token in enumerate(tokens)}


def _by_landmark(uses: list[Span]) -> dict[MarkupToken, object]:
    """The one ``div`` that holds the heading is not like the others, however many they are.

    A landmark is a path inside the element that most spans have, and none in two of its elements.
    """
    inside = {token: set(_paths(token, LANDMARK_DEPTH)) for tokens in uses for token in tokens}
    support: Counter[str] = Counter()
    repeated: set[str] = set()
    for tokens in uses:
        counts = Counter(path for token in tokens for path in inside[token])
        support.update(counts.keys())
        repeated.update(path for path, count in counts.items() if count > 1)
    landmarks = {path for path, count in support.items() if 2 * count > len(uses)} - repeated
    return {
        token: max(paths & landmarks, key=lambda path: (support[path], path))
        for token, paths in inside.items()
        if paths & landmarks
    }


def _paths(token: MarkupToken, depth: int) -> Iterator[str]:
    for child in token.children if depth else ():
        yield child.symbol
        yield from (f"{child.symbol}/{path}" for path in _paths(child, depth - 1))


def _by_gap(spans: list[Span], roles: dict[MarkupToken, Role]) -> None:
    """Tell texts apart by the token that they follow."""
    for span in spans:
        for k, token in enumerate(span):
            if token.is_text:
                roles[token] = (TEXT, roles[span[k - 1]] if k else None)
