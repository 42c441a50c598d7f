"""Measures every candidate of every decision, and writes the tables that fit_decisions.py reads.

    python benchmarks/decision_tables.py CASES

CASES holds the folders singles, lists, details, recipes and named. This needs Chromium.
"""

import logging
import sys
from collections import defaultdict
from itertools import chain
from urllib.parse import urljoin

from decision_cases import as_catalogue, real_cases, small_cases, variants, words
from fitting import write_table

import schemafilter
from schemafilter.browser.boxes import add_boxes
from schemafilter.learning.fields.evidence import field_rows
from schemafilter.learning.fields.leaves import leaves_of
from schemafilter.learning.fields.selection import field_candidates
from schemafilter.learning.fields.titles import title_candidates
from schemafilter.learning.fields.variants import join_twins
from schemafilter.learning.lifting import Lifting
from schemafilter.learning.regions.ranking import rank_regions, region_row
from schemafilter.learning.regions.region import find_regions, novel_text
from schemafilter.learning.regions.shape import shape_row
from schemafilter.learning.study import Choices, induce_tree

REGISTRY = schemafilter.load_plugins()
DRAWN = ("real-single", "real-result", "bare")
"""The cases that are measured with boxes too. Drawing takes most of the time."""
MOST_RIVALS = 20
"""Of the lists with the least data, a table needs none."""
SAME = 0.6
"""A record stands for a true row if it has this share of the row's words."""


def studied(case):
    """Give the case its tree, which as with --visual auto is induced without the boxes."""
    if case.name in DRAWN and case.pages[0].has_style_sheet:
        add_boxes(case.pages, "on")
    lifting = Lifting(case.pages, schemafilter.load_plugins())
    lifting.lift_all()
    case.pages = lifting.pages
    for _ in views(case, with_boxes=False):
        case.root = induce_tree(case.pages, Choices(), REGISTRY)[0].root
    return case


def with_variants(case):
    if case.rows and len(case.pages) > 1:
        yield studied(as_catalogue(case))
    yield studied(case)
    if case.name in ("real-single", "real-result"):
        label, best = max(labelled_regions(case), key=lambda pair: pair[0], default=(0, None))
        if label > 0.9 and not any(one.nodes[0].is_text for one in best.records):
            records = [[n.element for n in one.nodes if not n.is_text] for one in best.records]
            yield from map(studied, variants(case, records))


def labelled_regions(case):
    regions = find_regions(case.root, case.pages, novel_text(case.root, len(case.pages)))
    rows = [set().union(*map(words, row)) for row in case.rows]
    return [(record_f1(region.records, rows), region) for region in regions]


def record_f1(records, rows):
    free, right = [words_in(one) for one in records], 0.0
    for row in filter(None, rows):
        shares = [len(row & held) / len(row) for held in free]
        if shares and max(shares) >= SAME:
            right += max(shares)
            del free[shares.index(max(shares))]
    return 2 * right / (len(records) + len(rows))


def words_in(record):
    nodes = [node for top in record.nodes for node in top.walk()]
    links = (node.get("href") for node in nodes if node.tag == "a" and node.get("href"))
    texts = [record.text, " ".join(node.raw for node in nodes)]
    texts += [urljoin(record.page.url or "", link) for link in links if "[" not in link]
    return set().union(*map(words, texts))


def views(case, *, with_boxes=True):
    """Yield the case's name with its boxes, if it has any, and then without them."""
    drawn = [(page.boxes, page.computed) for page in case.pages]
    if with_boxes and any(boxes for boxes, _ in drawn):
        yield f"{case.name}+boxes"
    for page in case.pages:
        page.boxes, page.computed = {}, {}
    yield case.name
    for page, both in zip(case.pages, drawn, strict=True):
        page.boxes, page.computed = both


def region_rows(case):
    if case.rows and not case.name.endswith("catalogue"):
        ranked = sorted(labelled_regions(case), key=lambda pair: -pair[1].content * pair[1].worth)
        kept = [pair for at, pair in enumerate(ranked) if at < MOST_RIVALS or pair[0] > 0.3]
        for name in views(case):
            for label, region in kept:
                yield "region", name, label, region_row(region, REGISTRY)


def shape_rows(case):
    """The list is the one that the shipped weights pick, so refit these after those."""
    novel = novel_text(case.root, len(case.pages))
    if regions := find_regions(case.root, case.pages, novel):
        for name in views(case, with_boxes=False):
            best = rank_regions(regions, REGISTRY)[0].candidate
            row = shape_row(case.root, best, regions, novel, REGISTRY)
            yield (
                "shape" if len(case.pages) > 1 else "lone_shape",
                name,
                float(bool(case.rows)),
                row,
            )


def field_decision_rows(case):
    """Which field is the title, in the right list or the page, and which of a page's to keep."""
    records, is_list = case.root, bool(case.rows)
    if is_list:
        label, best = max(labelled_regions(case), key=lambda pair: pair[0], default=(0, None))
        if label < 0.7 or not case.titles:
            return
        records = best.type
    leaves = join_twins(leaves_of(records, [*REGISTRY.kinds.values()]), len(records.instances))
    leaves = [one for one in field_candidates(leaves, is_list=is_list) if one.kind == "text"]
    # A small page keeps all of its fields, so it can teach nothing about which to leave out.
    if not is_list and len(case.pages) > 1 and case.name.startswith("real"):
        for leaf, row in zip(leaves, field_rows(leaves, REGISTRY), strict=True):
            yield "field", case.name, max(value_f1(leaf, one) for one in case.facts), row
    leaves = title_candidates([one for one in leaves if len(one.instances) == len(one.cells)])
    labels = [value_f1(leaf, case.titles) for leaf in leaves]
    if max(labels, default=0) >= 0.5:
        for name in views(case):
            for label, row in zip(labels, field_rows(leaves, REGISTRY), strict=True):
                yield "title" if is_list else "page_title", name, label, row


def value_f1(leaf, truths):
    truths = [words(one) for one in truths if one][:60]
    found = [words(one) for one in leaf.values]
    right = sum(any(len(a & b) > SAME * len(a | b) for b in truths) for a in found)
    return min(1.0, 2 * right / (len(found) + len(truths)))


def write_tables(cases, makers):
    tables = defaultdict(list)
    for case in cases:
        for decision, name, label, row in (one for make in makers for one in make(case)):
            tables[decision].append({"site": case.site, "case": name, "label": label, **row})
    for decision, rows in tables.items():
        write_table(decision, rows)


def all_cases(data):
    for case in chain(real_cases(data), small_cases()):
        yield from with_variants(case)


if __name__ == "__main__":
    logging.getLogger("schemafilter").setLevel(logging.ERROR)
    write_tables(all_cases(sys.argv[1]), [region_rows, shape_rows, field_decision_rows])
