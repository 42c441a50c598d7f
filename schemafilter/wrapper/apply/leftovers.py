"""What a page holds that the wrapper does not take: further records, and labelled values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from schemafilter.align.evidence import form_of, label_of, spellings_of
from schemafilter.align.siblings import content_of, holder_of
from schemafilter.pages.nodes import Node
from schemafilter.values.labels import split_label
from schemafilter.wrapper.apply.identity import Values
from schemafilter.wrapper.apply.locating import Found, is_like, marks_in
from schemafilter.wrapper.apply.patterns import REQUIRED, Sibling
from schemafilter.wrapper.model import WrapperFile

RECORD_LIKE = 0.75
"""Something with a text for this share of the usual fields is a record."""
FEWEST_FIELDS = 2
"""Any line of text would pass for a record of one field."""
MOST_TEXTS_PER_FIELD = 4
"""With more, it is a box of other things, among which some text fits any field by chance."""
MOST_SEARCHED = 3
"""Records of one page whose spare parts are read. Others with the same parts add nothing."""
LONGEST_VALUE = 200
LONGEST_LABEL_WORDS = 4

_COLON = re.compile("[:：]")


class Leftovers:
    def __init__(self, data: WrapperFile, values: Values) -> None:
        self._data, self._values = data, values
        parts = list(data.template.walk())
        forms = {part.text: part.form for part in parts if part.text}
        self._usual = {
            one.slot: forms[one.slot]
            for one in data.fields
            if one.slot in forms and one.fill >= REQUIRED
        }
        self._needed = max(FEWEST_FIELDS, RECORD_LIKE * len(self._usual))
        self._most_texts = MOST_TEXTS_PER_FIELD * len(forms)
        names = {name for part in parts for name in (part.label, part.after) if name}
        names.update(data.locator.passed_labels)
        self._known = {one for name in names for one in (name, *spellings_of(name))}
        self._rows = {
            (one.tag, frozenset(one.classes)) for one in parts if one.label and one.strict
        }

    def records_beside(self, found: Sequence[Found]) -> list[Node]:
        """Return the siblings of the records that look like records too."""
        if len(self._usual) < FEWEST_FIELDS:
            return []
        taken = {node for one in found for node in one.nodes}
        holders = dict.fromkeys(holder_of(one.nodes[0]) for one in found)
        spare = [
            node
            for holder in holders
            if holder
            for node in content_of(holder)
            if node not in taken and not node.is_text
        ]
        return [one for one in spare if self.is_record_like(one) and taken.isdisjoint(one.walk())]

    def has_room_for_a_record(self, node: Node) -> bool:
        """Whether it is shown, is no table's header, and has about as many texts as a record."""
        texts = sum(one.is_text for one in node.walk())
        is_header = node.tag == "thead" or all(one.tag == "th" for one in node.children)
        return not (node.hidden or is_header) and self._needed <= texts <= self._most_texts

    def is_record_like(self, node: Node) -> bool:
        if not self.has_room_for_a_record(node):
            return False
        leaves, needed = [one for one in node.walk() if one.is_text], self._needed
        if not marks_in([node]).isdisjoint(self._data.locator.unless):
            return False
        wholes = [one.parent.text for one in leaves if one.parent and one.parent is not node]
        texts = list(dict.fromkeys([*(one.text for one in leaves), *wholes]))
        fitting = {
            slot: [text for text in texts if is_like(form_of(text), form)]
            for slot, form in self._usual.items()
        }
        if _placed(list(fitting.values())) < needed:
            return False
        accepts = self._values.accepts
        return (
            _placed([[t for t in some if accepts(s, t)] for s, some in fitting.items()]) >= needed
        )

    def labels_in(self, found: Sequence[Found]) -> list[str]:
        """Return the labels of values in the records for which the template has no place."""
        by_markup = {
            tuple((one.tag, one.roles) for one in record.match.strays): record
            for record in reversed(found)
            if record.match.strays
        }
        labels = (
            label
            for record in list(by_markup.values())[:MOST_SEARCHED]
            for label in self._labels(record)
        )
        return [
            label
            for label in dict.fromkeys(labels)
            if label not in self._known and len(label.split()) <= LONGEST_LABEL_WORDS
        ]

    def _labels(self, record: Found) -> Iterator[str]:
        strays = record.match.strays
        read = tuple(hit.value for hit in record.match.hits if hit.value and not hit.attribute)
        for stray, following in zip(strays, [*strays[1:], None], strict=True):
            # On a whole page, only the company of the wrapper's own labelled values counts.
            if self._data.records == "page" and stray.label is None:
                continue
            is_named = (stray.tag, stray.roles) in self._rows or stray.tag in ("dt", "th")
            if not is_named and not _COLON.search(stray.text):
                continue
            label = label_of(stray.nodes)
            if label is None or stray.nodes[0].hidden or len(stray.text) > LONGEST_VALUE:
                continue
            is_marked = label.has_colon or is_named
            has_value = not label.is_alone or _is_next(stray, following)
            if is_marked and has_value and not (label.has_colon and _value_of(stray) in read):
                yield label.text


def _placed(choices: list[list[str]]) -> int:
    """How many fields get a text of their own, when the choosiest goes first."""
    used: list[str] = []
    for texts in sorted(choices, key=len):
        free = (text for text in texts if not any(text in one or one in text for one in used))
        used += [text] if (text := next(free, None)) else []
    return len(used)


def _value_of(stray: Sibling) -> str:
    return split_label(stray.text)[1]


def _is_next(label: Sibling, value: Sibling | None) -> bool:
    return value is not None and value.nodes[0].parent is label.nodes[0].parent and bool(value.text)
