"""Asks of a record's values what the aligner looked at in another record of the same shape.

Where the answers are equal, the aligner would have seen the same. They are as coarse as they can
be, so that new records give old answers.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from schemafilter.align.evidence import form_of, has_words, label_of
from schemafilter.pages.nodes import Node, loose_text
from schemafilter.wrapper.apply.fast.picks import NodesAt, Pick, Picker, Way, text_pick, way_to
from schemafilter.wrapper.apply.fast.skeletons import MARKER, Values, as_attribute
from schemafilter.wrapper.apply.pairing import DIVIDERS, Clue, Look, Pairer
from schemafilter.wrapper.apply.patterns import Memo, Pattern

LONGEST_REMEMBERED = 200
"""Characters, with the blanks around a text."""

_ANSWERS: Memo[tuple[Hashable]] = Memo()

Ask = Callable[[Any, Values, Node, Pairer], Hashable]


class Question(NamedTuple):
    ask: Ask
    """It is given ``about``, the record's values, its first node and the page's pairer."""
    about: Hashable


def questions_for(looks: Sequence[Look], picker: Picker) -> list[Question] | None:
    """Return the questions that the shape does not settle, or None if a clue has no question."""
    questions: list[Question | None] = []
    for clue, nodes, pattern in looks:
        match clue:
            case Clue.ID:
                at = picker.attributes(nodes[0]).get("id")
                questions.append(None if at is None else Question(_id, (at, pattern)))
            case Clue.FORM | Clue.ENDS:
                wording, ask = picker.wording(nodes), _form if clue is Clue.FORM else _ends
                questions.append(MARKER.search(wording) and Question(ask, text_pick(wording)))
            case Clue.LABEL:
                texts = _opening_texts(nodes, picker)
                opening = _opening(texts, nodes[0].tag in ("dt", "th"), pattern)
                questions.append(Question(opening, ()) if texts else None)
            case Clue.COLUMNS:
                questions.append(Question(_columns, ()) if nodes[0] is picker.top else None)
            case Clue.HEADERS:
                questions.append(Question(_headers, (way_to(nodes[0], picker.top), pattern)))
            case Clue.RESTYLED:
                questions.append(Question(_is_restyled, ()))
            case Clue.CLASSES_ON_PAGE:
                questions.append(Question(_has_classes, pattern))
            case _:
                return None
    return list(dict.fromkeys(filter(None, questions)))


def _opening_texts(nodes: Sequence[Node], picker: Picker) -> tuple[str, ...]:
    """A label lies within the texts from the first with a word to the second."""
    texts: list[str] = []
    for node in (node for top in nodes for node in top.walk() if node.is_text):
        text = picker.raw(node)
        if texts or has_words(text):
            texts.append(text)
            if len(texts) > 1 and has_words(text):
                break
    return tuple(texts)


def _id(about: tuple[int, Pattern], values: Values, *_: object) -> Hashable:
    return about[1].id_key(as_attribute(values[about[0]]))


def _form(pick: Pick, values: Values, *_: object) -> Hashable:
    return form_of.__wrapped__(pick(values))  # Without its cache: the texts of new pages are new.


def _ends(pick: Pick, values: Values, *_: object) -> Hashable:
    text = pick(values)
    return text.startswith(DIVIDERS), text.endswith(DIVIDERS), text.endswith(":")


@lru_cache(maxsize=4096)
def _opening(wordings: tuple[str, ...], is_header: bool, pattern: Pattern) -> Ask:
    """Return what asks for the label in some texts. Equal ones must compare equal."""
    picks = [text_pick(one) for one in wordings]

    def ask(_about: object, values: Values, *_: object) -> Hashable:
        first, *others = [pick(values) for pick in picks]
        opening = first + "".join(others)
        if not (is_header or ":" in opening or "：" in opening or first in pattern.labels):
            return None
        if others and has_words(others[-1]):
            others[-1] = others[-1][0] + "x"  # Only its start counts, so the answer can be cached.
        return _label_in((first, *others), is_header, pattern)

    places = [int(found[1]) for found in map(MARKER.fullmatch, wordings) if found]
    if len(places) < len(wordings) or not places:
        return ask
    first, last = places[0], places[-1]

    def ask_of_bare_values(_about: object, values: Values, *_: object) -> Hashable:
        """Before a word, the first text alone decides. Most are a label that has come before."""
        text = values[first]
        if len(text) > LONGEST_REMEMBERED or not values[last].lstrip()[0].isalnum():
            return ask((), values)
        if (known := _ANSWERS.get((ask, text))) is None:
            _ANSWERS.remember((ask, text), known := (ask((), values),))
        return known[0]

    return ask_of_bare_values


@lru_cache(maxsize=1024)
def _label_in(texts: tuple[str, ...], is_header: bool, pattern: Pattern) -> Hashable:
    label = label_of([loose_text(text) for text in texts])
    if label is None or not (is_header or label.has_colon or label.text in pattern.labels):
        return None
    return label if label.text in pattern.names else label[1:]


def _columns(_about: object, _values: Values, row: Node, pairer: Pairer) -> Hashable:
    """A cell in a row above may reach down into this one."""
    return pairer.has_tall_cells(row.parent) and tuple(cell.column for cell in row.children)


def _headers(about: tuple[Way, Pattern], _values: Values, top: Node, pairer: Pairer) -> Hashable:
    return tuple(pairer.shifted_headers(about[1], NodesAt(top, about[:1])[0]).items())


def _is_restyled(_about: object, _values: Values, _top: Node, pairer: Pairer) -> Hashable:
    return pairer.is_restyled


def _has_classes(pattern: Pattern, _values: Values, _top: Node, pairer: Pairer) -> Hashable:
    return pairer.has_classes_of(pattern)
