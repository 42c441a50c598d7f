"""Tries a new wrapper on its own pages, and tightens it until it takes the records and no more."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from schemafilter.align.siblings import holder_of, markup_name, without_bodies
from schemafilter.learning.compile.paths import pin_down
from schemafilter.pages.landmarks import marks_of, phrases_of
from schemafilter.pages.nodes import LIFTED, TEXT, Node
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance
from schemafilter.values.notices import obstacle_in, says_no_results
from schemafilter.wrapper.apply.aligner import Aligner
from schemafilter.wrapper.apply.by_class import own_classes
from schemafilter.wrapper.apply.leftovers import Leftovers
from schemafilter.wrapper.apply.locating import Found, marks_in, with_class
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.model import Locator, WrapperFile

LANDMARKS = 40
PHRASES = 20
PHRASE_LENGTHS = range(4, 41)
"""Characters. Shorter texts are on every site, and longer ones are soon reworded."""
MOST_RECORDS = 300
LEAST_FIT = 0.4
"""No record needs more than this share of the usual fields: real ones lack many."""
LEAST_FIT_IF_NAMED = 0.2
"""Less will do for records with a class of their own, which vouches for them."""
MARGIN = 0.7
"""Nor more than this share of what the poorest learned record had."""

_WEIGHTS = {"text": 1.0, "link": 0.5, "image": 0.5}


def calibrate(data: WrapperFile, records: Sequence[Instance], pages: Sequence[Page]) -> None:
    locator = data.locator
    locator.least_fit = 0.01
    locator.weights = {
        one.slot: round(max(0.01, (top.fill / (len(top.fields) or 1)) ** 2 * _WEIGHTS[one.kind]), 2)
        for top in data.fields
        for one in top.walk()
        if not one.fields
    }
    for part in data.template.walk():  # A heading above a look-alike does not make it a record.
        noted = (slot for name, slot in part.attributes.items() if name.startswith(LIFTED))
        locator.weights.update(dict.fromkeys(noted, 0.0))
    firsts = {(without_bodies(record.nodes) or record.nodes)[0] for record in records}
    reader = Reader(data)
    aligners = list(map(reader.aligner_for, pages))
    found = [record for aligner in aligners for record in reader.unvetted(aligner)]
    right = [one for one in found if one.nodes[0] in firsts]
    wrong = [one for one in found if one.nodes[0] not in firsts]
    poorest = min((one.fit for one in right), default=1.0)
    is_named = data.records == "list" and all(record.nodes[0].roles for record in records)
    least = LEAST_FIT_IF_NAMED if is_named else LEAST_FIT
    locator.least_fit = max(0.01, round(min(least, MARGIN * poorest), 2))
    if all(len(one.nodes) == 1 for one in right):
        slots = [one.slot for one in data.fields if one.kind == "text" and not one.many]
        sample = right[:: len(right) // MOST_RECORDS + 1]
        locator.own_classes = own_classes([(one.nodes[0], one.match) for one in sample], slots)
    locator.passed_labels = sorted(_passed_over(reader.vetter.leftovers, aligners, right))
    if data.records == "page":
        values = [node for one in right for hit in one.match.hits for node in hit.nodes]
        note_surroundings(locator, pages, values)
        return
    homes = _containers(right)
    for path in locator.paths:
        pin_down(path, homes, _containers(wrong) - homes)
    wrong = [one for one in wrong if one.fit >= locator.least_fit]
    if wrong:
        locator.unless = _telltales(wrong, right)
    locator.anywhere = _exclusive_class(records, pages)
    note_surroundings(locator, pages, [node for one in records[:100] for node in one.nodes])


def _passed_over(
    leftovers: Leftovers, aligners: Sequence[Aligner], found: Sequence[Found]
) -> set[str]:
    """The labels, headers and markup that would raise doubts on the learned pages themselves."""
    tables = (table for aligner in aligners for table in aligner.pairer.headers.items())
    headers = leftovers.headers_in((row, headers) for (row, _), headers in tables)
    labels = (label for record in found for label in leftovers.labels_in([record]))
    strays = {stray.markup for record in found for stray in record.match.strays}
    if len(found) <= len(aligners):
        return {*headers, *labels}
    # Learning has passed over these siblings. One with a record's own markup is still worth a word.
    spare = {markup_name(node) for node in leftovers.beside(found)}
    own = {markup_name(record.nodes[0]) for record in found}
    return {*headers, *labels, *(strays | spare) - own - {TEXT}}


def note_surroundings(locator: Locator, pages: Sequence[Page], content: Sequence[Node]) -> None:
    """Keep some of the names and texts that all the pages have around their content."""
    shared = sorted(set.intersection(*map(marks_of, pages)) - marks_in(content))
    locator.landmarks = shared[:: len(shared) // LANDMARKS + 1]
    values = {node.text for top in content for node in top.walk() if node.is_text}
    fixed = sorted(set.intersection(*map(phrases_of, pages)) - values)
    wordy = [one for one in fixed if len(one) in PHRASE_LENGTHS and not any(map(str.isdigit, one))]
    # A notice that stands beside records too, hidden by a style sheet, says nothing on any page.
    idle = [one for one in fixed if says_no_results(one) or obstacle_in(one)]
    locator.phrases = sorted({*wordy[:: len(wordy) // PHRASES + 1], *idle[:PHRASES]})


def _exclusive_class(records: Sequence[Instance], pages: Sequence[Page]) -> str:
    """Return a class that all the records have and nothing else does, if there is one."""
    if records[0].nodes[0].tag == "tbody":
        return ""  # The wrapper sees only its rows.
    first = records[0].nodes[0]
    shared = first.roles.intersection(*(record.nodes[0].classes for record in records))
    # Authors write first what an element is, and then how it looks.
    for name in [name for name in first.classes if name in shared][:3]:
        if sum(len(with_class(page.body, name)) for page in pages) == len(records):
            return name
    return ""


def _containers(found: Sequence[Found]) -> set[Node]:
    return {container for one in found if (container := holder_of(one.nodes[0]))}


def _telltales(wrong: Sequence[Found], right: Sequence[Found]) -> list[str]:
    """Pick few marks that no record has, and that cover the look-alikes."""
    innocent = marks_in(node for one in right for node in one.nodes)
    remaining = [marks_in(one.nodes) - innocent for one in wrong]
    chosen = []
    while counts := Counter(mark for marks in remaining for mark in marks):
        chosen.append(
            min(counts, key=lambda mark: (-counts[mark], mark[0] != ".", len(mark), mark))
        )
        remaining = [marks for marks in remaining if chosen[-1] not in marks]
    return sorted(chosen[:20])
