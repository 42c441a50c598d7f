"""Reads records as nested tokens, which treealign, roadrunner and exalg all work on.

An element's start tag, content and end tag are one token, so any block of tokens is well formed.
A sentence is one text token, whatever is highlighted or linked inside it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from schemafilter import Instance, Node
from schemafilter_classic.sentences import Sentences

TEXT = "#text"

MAX_DEPTH = 60
"""Deeper markup is read as text. Real templates are shallower, and the algorithms recurse."""

_HEADING_TAGS = frozenset({"th", "dt", "label"})


@dataclass(eq=False)
class MarkupToken:
    symbol: str
    """The tag, and the class or label that tells it from siblings with the same tag."""
    nodes: tuple[Node, ...]
    parent: MarkupToken | None = field(default=None, repr=False)
    position: int = 0
    """Its number in the order of the pages."""
    size: int = 1
    """How many tokens it is, with those inside."""
    children: list[MarkupToken] = field(default_factory=list, repr=False)

    @property
    def is_text(self) -> bool:
        return self.symbol == TEXT

    @cached_property
    def tag(self) -> str:
        return self.symbol.partition(" ")[0]

    @cached_property
    def text(self) -> str:
        return " ".join(node.text for node in self.nodes)


def tokenize(samples: Sequence[Instance]) -> list[MarkupToken]:
    """Return one token per sample, whose children are the sample's content."""
    sentences = Sentences(samples)
    records = [MarkupToken("#record", sample.nodes) for sample in samples]
    _read(records, sentences, depth=0)
    tokens: list[MarkupToken] = []
    pending = records[::-1]
    while pending:
        token = pending.pop()
        token.position = len(tokens)
        tokens.append(token)
        pending += token.children[::-1]
    for token in reversed(tokens):
        if token.parent:
            token.parent.size += token.size
    return records


def _read(parents: list[MarkupToken], sentences: Sentences, depth: int) -> None:
    """Fill in the children of all the tokens that have one path."""
    by_tag: dict[str, list[MarkupToken]] = defaultdict(list)
    for parent in parents:
        content = parent.nodes[0].children if depth else parent.nodes
        for is_text, run in groupby(content, lambda n: depth >= MAX_DEPTH or sentences.is_text(n)):
            if is_text:
                parent.children.append(MarkupToken(TEXT, tuple(run), parent))
                continue
            for node in run:
                parent.children.append(MarkupToken(node.tag, (node,), parent))
                by_tag[node.tag].append(parent.children[-1])
    for tokens in by_tag.values():
        _tell_apart(tokens)
        by_symbol: dict[str, list[MarkupToken]] = defaultdict(list)
        for token in tokens:
            by_symbol[token.symbol].append(token)
        for same_path in by_symbol.values():
            _read(same_path, sentences, depth + 1)


def _tell_apart(tokens: list[MarkupToken]) -> None:
    """Add to each symbol the mark that singles out one of these siblings most often.

    Of ``class="col price sale"``, that is "price": "col" is on its siblings too, and "sale" is
    only on some records. Where the tag alone is enough, no mark is used.
    """
    if len({token.parent for token in tokens}) == len(tokens):
        return
    marks = {token: _marks(token.nodes[0]) for token in tokens}
    uses = Counter((mark, token.parent) for token in tokens for mark in marks[token])
    alone = Counter(mark for (mark, _), count in uses.items() if count == 1)
    total = Counter(mark for token in tokens for mark in marks[token])
    shared = {mark for (mark, _), count in uses.items() if count > 1}
    for token in tokens:
        # A mark that is seen once, such as "post-4711", is data.
        usable = [mark for mark in marks[token] if total[mark] > 1]
        if usable:
            best = max(usable, key=lambda mark: (alone[mark] * (mark not in shared), total[mark]))
            token.symbol += f" {best}"


def _marks(node: Node) -> list[str]:
    """Return the label that the element opens with, if it has one, and its classes."""
    first, in_heading = node, node.tag in _HEADING_TAGS
    while first.children:
        first = first.children[0]
        in_heading |= first.tag in _HEADING_TAGS
    is_label = first.is_text and (in_heading or first.text.endswith((":", "：")))
    return [*([first.text] if is_label else []), *dict.fromkeys(node.classes)]
