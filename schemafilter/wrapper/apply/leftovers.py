"""What a page holds that the wrapper does not take: further records, labels, columns and texts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from schemafilter.align.evidence import form_of, label_of, spellings_of
from schemafilter.align.siblings import Sibling, content_of, holder_of, markup_name
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.values.labels import split_label
from schemafilter.wrapper.apply.identity import Values
from schemafilter.wrapper.apply.locating import Found, is_like, marks_in
from schemafilter.wrapper.apply.patterns import REQUIRED, Pattern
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
        """Return what looks like a record among the records, or inside one as a reply does."""
        if len(self._usual) < FEWEST_FIELDS:
            return []
        strays = (node for record in found for stray in record.match.strays for node in stray.nodes)
        markup = markup_name(found[0].nodes[0])
        inner = [node for top in strays for node in top.walk() if markup_name(node) == markup]
        taken = {node for record in found for node in record.nodes}
        alike = (n for n in (*self.beside(found), *inner) if markup_name(n) not in self._known)
        return [n for n in alike if self._is_record_like(n) and taken.isdisjoint(n.walk())]

    def beside(self, found: Sequence[Found]) -> list[Node]:
        """Return the other elements in the records' lists."""
        taken = {node for record in found for node in record.nodes}
        holders = filter(None, dict.fromkeys(holder_of(record.nodes[0]) for record in found))
        siblings = (node for holder in holders for node in content_of(holder))
        return [node for node in siblings if node not in taken and not node.is_text]

    def _has_room_for_a_record(self, node: Node) -> bool:
        """Whether it is shown, is no table's header, and has about as many texts as a record."""
        texts = sum(one.is_text for one in node.walk())
        is_header = node.tag == "thead" or all(one.tag == "th" for one in node.children)
        return not (node.hidden or is_header) and self._needed <= texts <= self._most_texts

    def _is_record_like(self, node: Node) -> bool:
        if not self._has_room_for_a_record(node):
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

    def unread_in(self, found: Sequence[Found]) -> dict[str, list[str]]:
        """Return, by their markup, the texts that vary in most records and have no place."""
        texts: dict[str, list[str]] = defaultdict(list)
        for record in found:
            strays = {stray.markup: stray for stray in record.match.strays if stray.tag != TEXT}
            for markup, stray in strays.items():
                if markup not in self._known and not stray.nodes[0].hidden and stray.text:
                    texts[markup].append(stray.text)
        return {
            markup: said
            for markup, said in texts.items()
            if 2 * len(said) > len(found) and len(set(said)) > 1
        }

    def headers_in(self, tables: Iterable[tuple[Pattern, Mapping[int, str]]]) -> dict[str, str]:
        """Return each new header with the one that it replaces, or with nothing."""
        changes = {}
        for row, headers in tables:
            for column, header in headers.items():
                if header and header not in self._known:
                    old = row.headers.get(column, "")
                    changes[header] = "" if old in headers.values() else old
        return changes

    def _labels(self, record: Found) -> Iterator[str]:
        strays = record.match.strays
        read = tuple(hit.value for hit in record.match.hits if hit.value and not hit.attribute)
        for stray, following in zip(strays, [*strays[1:], None], strict=True):
            # On a whole page, only the company of the wrapper's own labelled values counts.
            if self._data.records == "page" and (
                stray.label is None or stray.label.text in self._known
            ):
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
