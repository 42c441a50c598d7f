"""Writes the selectors that give each record's likeliest value, and should on later pages too."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec import json, structs

from schemafilter.learning.asked.candidates import Candidate, literal, step_for, xpath_text
from schemafilter.learning.asked.evidence import key_of
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence
from schemafilter.learning.asked.scoring import Answer
from schemafilter.pages.nodes import Node
from schemafilter.values.vocabulary import plain_words
from schemafilter.wrapper.model import Selector

LEAST = 0.2
"""A value that is less likely than this is left null. It is low, because its rivals are often
the same value with a word more or less."""
MOST_SELECTORS = 4
MOST_TRIED = 60
"""Selectors for one field. Each is run on every record that is learned from."""
PLACES = 3
"""How many of the places that show a value get selectors."""
PREFERENCE = 0.03
"""What a selector gains, in probability, for reading the most convincing place of its value."""

_GENERATED = re.compile(r"\d{3}|\d[a-z]+\d|^(?:css|sc|jsx)-", re.IGNORECASE)
"""Such a class or id changes with each page, or with each build of the site."""


@dataclass
class Option:
    """A selector, and what it gives for each record."""

    selector: Selector
    is_list: bool
    answers: list[Answer | None]
    gains: list[float | None]
    """None where it finds nothing."""


def choose_selectors(
    asked: AskedName, records: Sequence[RecordEvidence], rated: Sequence[dict[str, Answer]]
) -> list[Option]:
    """Return the selectors in the order in which to try them. None, if the field is not there."""
    offered: dict[bytes, tuple[Selector, bool]] = {}
    for rank in range(2):
        for record, answers in zip(records, rated, strict=True):
            for answer in islice(answers.values(), rank, rank + 1):
                if answer.probability > LEAST / 2:
                    for selector, is_list in _offers(asked, answer, record):
                        offered.setdefault(json.encode(selector), (selector, is_list))
    options = [
        _tried(asked, selector, is_list, records, rated)
        for selector, is_list in islice(offered.values(), MOST_TRIED)
    ]
    chosen: list[Option] = []
    while len(chosen) < MOST_SELECTORS:
        alike = [one for one in options if not chosen or one.is_list == chosen[0].is_list]
        rivals = [[*chosen, one] for one in alike] + [[one, *chosen] for one in alike]
        best = max(rivals, key=_gain, default=chosen)
        # One more selector must earn its keep, or each odd record would get its own.
        least = 0.0 if not chosen else LEAST / 2 if records[0].scope.is_page else 2 * LEAST
        if _gain(best) <= _gain(chosen) + least:
            break
        chosen = best
    return chosen


def answers_by(chosen: Sequence[Option], records: int) -> list[Answer | None]:
    """What the selectors give for each record."""
    return [
        next((one.answers[at] for one in chosen if one.gains[at] is not None), None)
        for at in range(records)
    ]


def _gain(options: Sequence[Option]) -> float:
    by_record = zip(*(one.gains for one in options), strict=True)
    total = sum(next((one for one in gains if one is not None), 0.0) for gains in by_record)
    return round(total, 6)


def _tried(
    asked: AskedName,
    selector: Selector,
    is_list: bool,
    records: Sequence[RecordEvidence],
    rated: Sequence[dict[str, Answer]],
) -> Option:
    option = Option(selector, is_list, [], [])
    for record, answers in zip(records, rated, strict=True):
        values = record.scope.read(selector, asked.term.choices)
        said = " ".join(values if is_list else values[:1])
        answer = answers.get(key_of(said, asked, record.scope)) if values else None
        option.answers.append(answer)
        if answer is None:
            option.gains.append(-LEAST if values else None)
            continue
        is_vague = not is_list and len(set(values)) > 1
        is_best = said in (answer.candidates[0].value, " ".join(answer.candidates[0].items))
        option.gains.append(answer.probability - LEAST + PREFERENCE * (is_best - is_vague / 3))
    return option


def _offers(
    asked: AskedName, answer: Answer, record: RecordEvidence
) -> Iterator[tuple[Selector, bool]]:
    """The most durable come first, and win where several do equally well."""
    for one, share in zip(answer.candidates[:PLACES], answer.shares, strict=False):
        if share < answer.shares[0] / 20:
            break
        way = one.way or Selector()
        is_list = bool(one.items) and asked.form != "name"
        if one.items and not is_list:
            way = structs.replace(way, join=", ")
        for slot, values in record.scope.slots.items():
            for selector in (Selector(slot=slot), Selector(slot=slot, cut=way.cut)):
                read = record.scope.read(selector, asked.term.choices) if values else []
                if read == list(one.items or [one.value]):
                    yield structs.replace(selector, join=way.join), is_list
                    break
        if one.node is None:
            yield way, is_list
            continue
        if one.label and way.cut and one.source == "line":
            way = structs.replace(way, nth=None)  # The label finds the line.
        for xpath in _paths(one, one.node, record, asked):
            yield structs.replace(way, xpath=xpath + way.xpath), is_list


def _paths(one: Candidate, node: Node, record: RecordEvidence, asked: AskedName) -> Iterator[str]:
    is_page = record.scope.is_page
    start = "//" if is_page else ".//"
    line = [above for above in (node, *node.ancestors()) if above in record.text.start]
    steps = [_position(above, record) for above in line]
    before = record.text.before(node)
    labelled = []
    if before and (one.source == "text" or one.items) and not one.label:
        own = literal(xpath_text(before.raw))
        after = "text()" if node.is_text else _plain_step(node)
        labelled = [
            f"{start}text()[normalize-space()={own}]/following::{after}[normalize-space()][1]"
        ]
        if asked.likeness(plain_words(before.text)) or before.text.endswith((":", "：")):
            yield labelled.pop()
    if one.label and one.source in ("text", "line") and asked.form != "choice":
        step = "text()" if node.is_text else step_for(node.tag)
        own = literal(one.label.split()[0]) if one.label.split() else "''"
        if asked.likeness(plain_words(one.label)) and one.source == "text":
            yield f"{start}{step}[starts-with(normalize-space(), {own})]"
    marked = [(at, mark) for at, above in enumerate(line[:8]) for mark in _marks(above, asked)[:2]]
    for at, mark in marked[:3]:
        yield start + "/".join([mark, *reversed(steps[:at])])
    if marked:
        inner, mark = marked[0]
        below = "/".join([mark, *reversed(steps[:inner])])
        for _, outer in [pair for pair in marked if pair[0] > inner][:3]:
            yield f"{start}{outer}//{below}"
    # In a list, a text that is no label is another field's value, and differs in each record.
    yield from labelled * is_page
    yield "/".join(["/html" if is_page else ".", *reversed(steps)])


def _plain_step(node: Node) -> str:
    stable = [one for one in node.classes if one in node.roles and not _GENERATED.search(one)]
    return step_for(node.tag, stable[0] if stable else "")


def _marks(node: Node, asked: AskedName) -> list[str]:
    """Steps that tell an element by what it is, with those that are like the name first."""
    if node.is_text or node.tag == "body":
        return []
    tag = step_for(node.tag)
    marks = [
        (value, f"{tag}[@{name}={literal(value)}]")
        for name in ("itemprop", "id", "data-testid", "data-test")
        if (value := node.get(name))
    ]
    marks += [(one, step_for(node.tag, one)) for one in node.classes if one in node.roles]
    marks = [one for one in marks if not _GENERATED.search(one[0])]
    marks.sort(key=lambda one: -asked.likeness(plain_words(one[0])))
    return ["h1"] * (node.tag == "h1") + [step for _, step in marks]


def _position(node: Node, record: RecordEvidence) -> str:
    is_top = node in record.scope.nodes
    siblings = record.scope.nodes if is_top or not node.parent else node.parent.children
    alike = [one for one in siblings if one.tag == node.tag]
    if node.is_text:  # To XPath, a hard space is text.
        return f"text()[normalize-space(translate(., '\u00a0', ' '))][{alike.index(node) + 1}]"
    return f"{step_for(node.tag)}[{alike.index(node) + 1}]"
