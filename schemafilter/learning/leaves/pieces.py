"""The leaves that are pieces of a text, such as the two in "by Ann Lee | 3 May"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from os.path import commonprefix

from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.places import RARE, SHORT
from schemafilter.learning.page_index import index_of
from schemafilter.schema.types import Instance
from schemafilter.values.finding import nth_value, values_in
from schemafilter.values.labels import LABEL
from schemafilter.wrapper.apply.selecting import choice_in, cut_out
from schemafilter.wrapper.model import Selector

LINE = 160
"""Characters. A longer text is cut only by the kinds of value in it."""
FEW_WORDS = 60
"""Characters. In a longer text, a bare number or a comma marks off no value."""
MOST_MATCHES = 3
TRIED = 8
"""So many of a leaf's texts show how it might be cut."""

_BAR = r"(?:\s[-–—/»]\s|\s?[|·•]\s?|\s::\s)"
_CUTS = (
    (re.compile(_BAR), LINE, (
        rf"^\W*?(\w.*?)(?:{_BAR}|$)",
        rf"^.+?{_BAR}(.+?)(?:{_BAR}|$)",
        rf"^.+?{_BAR}.+?{_BAR}(.+?)(?:{_BAR}|$)",
        rf"^.*{_BAR}(.+)$",
        rf"^(.+){_BAR}",
    )),
    (re.compile(r"[(\[]"), LINE, (r"^([^(\[]+?),?\s*(?:[(\[]|$)", r"[(\[]([^()\[\]]+)[)\]]")),
    (re.compile(r",\s"), FEW_WORDS, (r"^(.+?)(?:,\s|$)", r"^.+?,\s(.+)$")),
    (re.compile(r"^[-–—|·•,:]\s|\s[-–—|·•]$|[,:]$"), SHORT, (
        r"^[-–—|·•,:\s]*(.+?)[-–—|·•,:\s]*$",
    )),
    (re.compile(r"\d ?[^\W\d]\w{0,5} \w|\w \d[\d.,]* ?[^\W\d]"), FEW_WORDS // 2, (
        r"(?<![\w.,])(\d+(?:[.,]\d+)* ?[^\W\d]\w{0,5})(?!\w)",
    )),
    (re.compile(r"^[\d./-]{6,10}\W+[^\W\d]{3}"), LINE, (r"^[\d./-]{6,10}\W+(.+)",)),
    (re.compile(r"^[^\W\d]{2,4} \w|[a-z] by \w"), FEW_WORDS + 30, (
        r"^(?:.*?\bby|[^\W\d]{2,4}) (.+?)(?: on | in | at |\s?[|·•(]| [-–—] |,? \w+\.? \d|,? \d|$)",
    )),
)  # fmt: skip
"""A sign in a text up to some length, and the cuts that it suggests. The last three are for a
measure with its unit, for what follows a date, and for a byline."""
_AFTER_LABEL = r"\s*[:：]\s*(.+?)(?:\s*[|;•·]|,? [^\s\d]+[:：]|$)"
_LOOSE_KINDS = ("number", "code", "rating")


def pieces_of(leaf: Leaf, records: Sequence[Instance]) -> Iterator[Leaf]:
    """Yield the pieces that the leaf's own texts suggest, in the given records."""
    wholes = [leaf.by_record[record][0].text for record in records if record in leaf.by_record]
    texts = list(dict.fromkeys(wholes[:: len(wholes) // TRIED + 1]))
    votes = Counter(cut for text in texts for cut in _cuts_for(text))
    cuts = [cut for cut, count in votes.items() if 4 * count >= len(texts)]
    for find, match, pattern in (*cuts, *_around_fixed_words(texts)):
        if piece := cut_leaf(leaf, Selector(find=find, match=match, cut=pattern), records):
            yield piece


def cut_leaf(
    leaf: Leaf,
    way: Selector,
    records: Sequence[Instance],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> Leaf | None:
    """Return the piece that a selector's ``find`` or ``cut``, or else the ``choices``, give."""
    by_record = {}
    for record in records:
        for whole in leaf.by_record.get(record, ())[:1]:
            if choices:
                text = choice_in(whole.text, choices)
            else:
                text = cut_out(way.cut, whole.text) if way.cut else whole.text
                text = nth_value(way.find, text, way.match) if way.find else text
            if text and not _is_withdrawn(whole, text):
                value = Instance(
                    whole.page, whole.nodes, record, attribute=whole.attribute, text=text
                )
                by_record[record] = [value]
    if not by_record or len(by_record) < RARE * len(records):
        return None
    piece = Leaf.of(by_record, len(records), leaf.source)
    piece.whole, piece.way, piece.kinds, piece.header = leaf, way, leaf.kinds, leaf.header
    piece.choices = choices or {}
    before, _ = words_around(piece)
    if (label := LABEL.search(before[-FEW_WORDS:])) and before.rstrip().endswith((":", "：")):
        piece.label = label[1] if label.end() >= len(before.rstrip()) else ""
    return piece


def _is_withdrawn(whole: Instance, text: str) -> bool:
    """A button that is disabled or in a side box offers nothing, nor does a hidden notice."""
    if text != "InStock" or whole.text == text:
        return False
    if whole.page and index_of(whole.page).furniture.worth(whole.nodes[0]) < 1:
        return True
    nodes = (*whole.nodes[0].ancestors(), *islice(whole.nodes[0].walk(), 4))
    return whole.nodes[0].hidden or any(node.get("disabled") is not None for node in nodes)


def words_around(piece: Leaf) -> tuple[str, str]:
    """What stands before and after a piece's first value, in the text that it is cut from."""
    if piece.whole is None:
        return "", ""
    record, (value,) = next(iter(piece.by_record.items()))
    text = piece.whole.by_record[record][0].text
    whole_word = (
        re.search(rf"(?<!\w){re.escape(value.text)}(?!\w)", text) if len(value.text) < 3 else None
    )
    at = whole_word.start() if whole_word else text.find(value.text)
    return (text, "") if at < 0 else (text[:at], text[at + len(value.text) :])


def _cuts_for(text: str) -> Iterator[tuple[str, int, str]]:
    if len(text) > SHORT:
        return
    for kind, found in values_in(text).items():
        if kind not in _LOOSE_KINDS or len(text) <= FEW_WORDS:
            yield from ((kind, match, "") for match in range(min(len(found), MOST_MATCHES)))
    if ":" in text or "：" in text:
        for label in LABEL.finditer(text):
            if label.start() == 0:
                yield "", 0, rf"^{re.escape(label[0])}\s*(.+)"
            yield "", 0, re.escape(label[1].split()[-1]) + _AFTER_LABEL
    for sign, longest, patterns in _CUTS:
        if len(text) <= longest and sign.search(text):
            yield from (("", 0, pattern) for pattern in patterns)


def _around_fixed_words(texts: Sequence[str]) -> Iterator[tuple[str, int, str]]:
    """Words that open or close every text are the template's, as in "Posted by" and "wrote"."""
    if len(texts) > 2:
        words = [text.split() for text in texts]
        opening = " ".join(commonprefix(words))  # noqa: RUF071 (of words, not of a path)
        closing = " ".join(commonprefix([said[::-1] for said in words])[::-1])  # noqa: RUF071
        if opening or closing:
            yield "", 0, rf"^(?:{re.escape(opening)})?\s*(.+?)\s*(?:{re.escape(closing)})?$"
