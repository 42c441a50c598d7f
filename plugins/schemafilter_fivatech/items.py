"""Cuts siblings into items: elements, and runs of text with their inline markup folded in."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from schemafilter import Instance, Node, label_of
from schemafilter_fivatech.amounts import markup_of_amounts
from schemafilter_fivatech.shapes import Shape, Shapes

TEXT = "#text"
EMPHASIS = frozenset({"b", "strong", "em", "i", "mark", "u", "sup", "sub", "wbr", "code"})

USUAL = 0.7
"""Emphasis at the edge of a text is part of the template only if this share of samples has it."""
RARE = 0.3
"""Any other markup without a class is an accident of the text below this share."""
MID_SENTENCE = 0.15
"""Markup with free text on both sides this often stands inside sentences."""
FULL_LINE = 50
"""Characters. A break after this many, with no full stop, only wraps the line."""

_SIGNS = frozenset({"®", "™", "°", "*", "…", "..."})
_TITLES = frozenset({"h1", "h2", "h3", "h4", "strong", "b"})
_NAME = re.compile(r"name|title", re.I)
_WORD = re.compile(r"\w")
_JOINER = re.compile(r"[\W_]*(?:(?:and|und|et|or)[\W_]*)?")
_HIGHLIGHT = re.compile(r"highlight|hilite|match|keyword|searchword|term\b|\bhl\b", re.I)

Markup = tuple[str, frozenset[str]]


@dataclass(eq=False, slots=True)
class Item:
    """An element or a run of text, in one sample."""

    sample: int
    instance: Instance
    tag: str
    shape: Shape
    symbol: int = -1
    """Peers share a symbol."""
    key: str | None = None
    """The label or table column that identifies it, whatever its position."""

    @property
    def node(self) -> Node:
        return self.instance.nodes[0]

    @property
    def roles(self) -> frozenset[str]:
        return frozenset() if self.tag == TEXT else self.node.roles


def cut_into_items(
    parents: Sequence[Instance], siblings: Sequence[Sequence[Node]], shapes: Shapes
) -> list[list[Item]]:
    """Return each sample's items. Separators and line breaks only divide them."""
    folded = _markup_to_fold(siblings, shapes) | markup_of_amounts(siblings)

    def flows(node: Node) -> bool:
        if node.is_text:
            return True
        return (node.tag, node.roles) in folded and (node.tag == "br" or shapes.of(node).is_flowing)

    def items(sample: int) -> Iterator[Item]:
        parent = parents[sample]
        for (is_run, _), group in groupby(
            siblings[sample], lambda node: (flows(node), node.parent)
        ):
            nodes = list(group)
            if not is_run:
                for node in nodes:
                    if node.tag not in ("br", "hr"):
                        tag = "ul" if node.tag == "ol" else node.tag
                        yield Item(sample, parent.child(node), tag, shapes.of(node))
                continue
            run = parent.child(*nodes)
            if run.text and (
                len(nodes) == len(siblings[sample]) or not _JOINER.fullmatch(run.text)
            ):
                yield Item(sample, run, TEXT, Shape(frozenset(), 1, 0, hash(run.text), True))

    return [list(items(sample)) for sample in range(len(parents))]


@dataclass(slots=True)
class _Use:
    """One occurrence of inline markup, and the text nodes that touch it."""

    sample: int
    node: Node
    before: str
    after: str
    is_alone: bool


def _markup_to_fold(siblings: Sequence[Sequence[Node]], shapes: Shapes) -> set[Markup]:
    texts = Counter(text for nodes in siblings for text in {n.text for n in nodes if n.is_text})
    if not texts:
        return set()
    uses: dict[Markup, list[_Use]] = defaultdict(list)
    for sample, nodes in enumerate(siblings):
        for at, node in enumerate(nodes):
            if not node.is_text and (node.tag == "br" or shapes.of(node).is_flowing):
                before, after = (_text_at(nodes, at + step) for step in (-1, 1))
                use = _Use(sample, node, before, after, len(nodes) == 1)
                uses[node.tag, node.roles].append(use)
    plain = sum(len(nodes) == 1 and nodes[0].is_text for nodes in siblings)
    folded = {
        markup
        for markup, seen in uses.items()
        if markup[0] != "br" and _is_part_of_text(seen, texts, len(siblings), plain)
    }
    return folded | {m for m, seen in uses.items() if m[0] == "br" and _only_wraps(seen, plain)}


def _text_at(nodes: Sequence[Node], at: int) -> str:
    return nodes[at].text if 0 <= at < len(nodes) and nodes[at].is_text else ""


def _is_part_of_text(uses: list[_Use], texts: Counter[str], samples: int, plain: int) -> bool:
    """Tell a highlight or a link in a sentence from markup that sets a field or a label apart."""
    first = uses[0].node
    holders = len({use.sample for use in uses})

    def is_free(text: str) -> bool:
        recurs = texts[text] >= max(2, RARE * holders) and len(text) < FULL_LINE
        is_template = recurs or text.endswith(":")
        return not is_template and _WORD.search(text) is not None and not _JOINER.fullmatch(text)

    sides = Counter((is_free(use.before), is_free(use.after)) for use in uses)
    if all(use.is_alone for use in uses):
        return plain > 0 and (first.tag != "a" or holders < USUAL * samples)
    if first.tag == "wbr" or (first.tag in EMPHASIS and not any(use.node.text for use in uses)):
        return not first.classes
    if sides[False, False] == len(uses):
        # With few uses, the words around a highlight may recur by chance.
        is_marked = first.tag == "mark" or any(map(_HIGHLIGHT.search, first.classes))
        return is_marked and holders < USUAL * samples and any(u.before or u.after for u in uses)
    if first.hidden:
        return True
    if not any(_WORD.search(use.node.text) for use in uses):
        return all(use.node.text in _SIGNS for use in uses)
    if _are_labels(uses):
        return False
    is_emphasis = first.tag in EMPHASIS or any(map(_HIGHLIGHT.search, first.classes))
    is_regular = holders == len(uses) and holders >= USUAL * samples and samples > 2
    if sides[True, True] >= MID_SENTENCE * len(uses):
        return is_emphasis or not (is_regular and first.classes)
    if sides[True, False] and sides[False, True] and (is_emphasis or not first.classes):
        return True
    if is_emphasis:
        return holders < USUAL * samples or holders < len(uses) or samples == 1
    return not first.classes and holders < RARE * samples


def _are_labels(uses: list[_Use]) -> bool:
    """Labels end in a colon, or several different ones recur at the start of a line."""
    named = sum(
        use.node.text.endswith((":", "：")) or (use.after.startswith(":") and not use.before)
        for use in uses
    )
    if 2 * named >= len(uses):
        return True
    if any(use.before for use in uses if use.node.parent and _WORD.search(use.before)):
        return False
    recurring = Counter(use.node.text for use in uses if label_of([use.node]))
    samples = len({use.sample for use in uses})
    return sum(count == samples > 1 for count in recurring.values()) > 1


def _only_wraps(breaks: list[_Use], plain: int) -> bool:
    """Whether breaks only wrap a line. ``plain`` samples are one text without any."""

    def line_before(use: _Use) -> str:
        siblings = use.node.parent.children if use.node.parent else []
        pieces = []
        for node in reversed(siblings[: siblings.index(use.node)]):
            if not node.is_inline:
                break
            pieces.append(node.text)
        return " ".join(reversed(pieces))

    holders = len({use.sample for use in breaks})
    if len(breaks) <= 2 * holders:
        are_cuts = all(use.before and use.after and ":" not in use.after for use in breaks)
        if _is_in_title(breaks[0].node) or (are_cuts and (plain > holders or _is_a_name(breaks))):
            return True
    lines = [line for use in breaks[:40] if (line := line_before(use))]
    wrapped = sum(len(line) >= FULL_LINE and line[-1] not in ".!?:。" for line in lines)
    return 2 * wrapped > len(lines)


def _is_a_name(breaks: list[_Use]) -> bool:
    """A few words without a figure, in a link or under a class that calls them a name."""
    holder = breaks[0].node.parent
    is_named = holder is not None and (holder.tag == "a" or any(map(_NAME.search, holder.classes)))
    lines = [line for use in breaks for line in (use.before, use.after)]
    words = sum(len(line.split()) for line in lines)
    return is_named and words <= 2 * len(lines) and not any(map(str.isdigit, "".join(lines)))


def _is_in_title(node: Node) -> bool:
    """A heading or a bold phrase that is set on two lines is still one."""
    return any(above.tag in _TITLES for above in islice(node.ancestors(), 2))
