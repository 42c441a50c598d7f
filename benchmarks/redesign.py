"""Does ``check`` notice a redesign, and does ``repair`` undo it?

    python benchmarks/redesign.py CASES SCORER [--only TEXT] [--every N] [-v]

A wrapper is learned from pages 1 and 2 of each list site, without boxes. Only the sites whose
page 3 it extracts well (cell F1 of 0.9) go on. Its records of that page are then the truth for
each redesign of it, and ``repair`` gets that one redesigned page.

For each detail site, the wrapper is learned from five pages. Three further ones, whose values are
therefore new, are redesigned, and ``repair`` gets those.

A field is right when 90% of its values are the same, in the same records. A page is extracted
right when every field that half of its records have is right. A field is reported if ``repair``
names it as not placed or in doubt, or doubts the records as a whole.
"""

import argparse
import json
import logging
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from lxml import etree
from redesigns import REDESIGNS

import schemafilter
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages

NUMBER = "benchmark-number"


def well_extracted_sites(options, registry):
    """Yield each such site's folder, its wrapper, and its records of page 3."""
    sys.path.insert(0, str(options.scorer))
    from suites.lists import score_page

    for site in sorted((options.cases / "lists").iterdir())[:: options.every]:
        if options.only not in site.name:
            continue
        truth = json.loads((site / "truth.json").read_bytes())["3.html"]
        try:
            pages = [site / "1.html", site / "2.html"]
            wrapper = schemafilter.learn(pages, visual="off", registry=registry)
            records = wrapper.extract(site / "3.html")
        except schemafilter.SchemafilterError:
            continue
        if score_page(truth, records)[1] >= 0.9:
            yield site, wrapper, records


def detail_sites(options, registry):
    for site in sorted((options.cases / "details").iterdir())[:: options.every]:
        if options.only in site.name:
            pages = sorted(site.glob("*.html"))
            wrapper = schemafilter.learn(pages[:5], records="page", visual="off", registry=registry)
            yield site, wrapper, pages[5:8]


def blocks_of_fields(hits):
    """The blocks around values, but for those whose order is part of a value, as in a list."""
    inside = defaultdict(list)
    for hit in (hit for hit in hits if hit.nodes):
        for node in hit.nodes[0].ancestors():
            inside[node].append(hit.slot)
    above = (list(hit.nodes[0].ancestors())[1:2] for hit in hits if hit.nodes)
    blocks = dict.fromkeys(node for some in above for node in some)
    return [node for node in blocks if len(inside[node]) == len(set(inside[node]))]


def redesigned(path, wrapper, redesign):
    page = load_page(next(find_pages([path])))
    # A wrapper may read a rewritten copy of the page, so the elements are numbered to find them by.
    elements = list(page.root.iter(etree.Element))
    for number, element in enumerate(elements):
        element.set(NUMBER, str(number))
    found = wrapper.read(page).found
    nodes = [node for one in found for node in one.nodes]
    if wrapper.data.records == "page":  # The blocks that hold its values stand for the records.
        nodes = blocks_of_fields([hit for one in found for hit in one.match.hits])
    records = [elements[int(node.get(NUMBER))] for node in nodes if node.get(NUMBER)]
    etree.strip_attributes(page.root, NUMBER)
    redesign(page.root, list(dict.fromkeys(records)))
    html = etree.tostring(page.root, method="html", encoding="unicode")
    return schemafilter.parse_page(html, name=path.name, url=page.url)


def records_of(wrapper, pages):
    return [record for page in pages for record in wrapper.read(page).records]


def right_fields(wanted, got):
    """Whether each field that has a value is right, with the records paired by their values."""
    keys = [key for key in wanted[0] if not key.startswith("_")]
    spare, pairs = list(got), []
    for record in wanted:
        same = [sum(bool(record[key]) and one[key] == record[key] for key in keys) for one in spare]
        pairs.append((record, spare.pop(same.index(max(same))) if any(same) else {}))
    pairs += [({}, one) for one in spare]
    return {
        key: fmean(a.get(key) == b.get(key) for a, b in pairs if a.get(key) or b.get(key)) >= 0.9
        for key in keys
        if any(record[key] for record in wanted)
    }


def measure(name, pages, wrapper, wanted, registry, log):
    usual = [key for key in wanted[0] if fmean(bool(one[key]) for one in wanted) >= 0.5]
    right = right_fields(wanted, records_of(wrapper, pages))
    wrong = [key for key in usual if not right.get(key, True)]
    verdict = schemafilter.check(pages, wrapper=wrapper, registry=registry)
    if wrong and verdict.passed:
        log(f"{name}: passed, with {wrong} wrong")
    try:
        repair = schemafilter.repair(pages, wrapper, registry=registry)
        restored, unplaced = (
            right_fields(wanted, records_of(repair.wrapper, pages)),
            [*repair.unplaced, *(one.field for one in repair.doubts)],
        )
        unplaced = list(right) if None in unplaced else unplaced
    except schemafilter.SchemafilterError:
        restored, unplaced = dict.fromkeys(right, False), list(right)
    named = {field.partition("[].")[0] for field in unplaced}
    if lost := [key + "*" * (key in named) for key in restored if not restored[key]]:
        log(f"{name}: not restored, of {len(restored)} (* it said so): {' '.join(lost)}")
    return {
        "extracted right": [not wrong],
        "right or failed": [not wrong or not verdict.passed],
        "right but failed": [] if wrong else [not verdict.passed],
        "fields restored": list(restored.values()),
        "usual restored": [restored[key] for key in usual if key in restored],
        "right, doubted": [restored[key] and key in named for key in restored],
        "wrong, unreported": [not restored[key] and key not in named for key in restored],
    }


def parse_options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", type=Path, help="the folder of unpacked benchmark cases")
    parser.add_argument("scorer", type=Path, help="the scorer's folder")
    parser.add_argument("--only", default="", help="only the sites with this in their name")
    parser.add_argument("--every", type=int, default=1, help="only every Nth site")
    parser.add_argument("-v", "--verbose", action="store_true", help="show what went wrong")
    logging.disable()
    return parser.parse_args()


def report(title, sites, options, registry):
    log = print if options.verbose else lambda text: None
    passed, figures = [], defaultdict(lambda: defaultdict(list))
    for site, wrapper, paths in sites:
        verdict = schemafilter.check(paths, wrapper=wrapper, registry=registry)
        passed.append(verdict.passed)
        if not verdict.passed:
            log(f"{site.name}: false alarm\n{verdict}")
        # Writing a page out escapes the blanks in its links, which is no part of a redesign.
        wanted = records_of(wrapper, [redesigned(one, wrapper, lambda *_: None) for one in paths])
        for kind, redesign in REDESIGNS.items():
            pages = [redesigned(path, wrapper, redesign) for path in paths]
            found = measure(f"{site.name} {kind}", pages, wrapper, wanted, registry, log)
            for figure, values in found.items():
                figures[kind][figure] += values
                figures["overall"][figure] += values
    print(f"{title}: the pages as they are pass on {sum(passed)} of {len(passed)} sites")
    print(f"{'':10}" + "".join(f"{figure:>19}" for figure in figures["overall"]))
    for kind in (*REDESIGNS, "overall"):
        print(
            f"{kind:10}" + "".join(f"{fmean(one or [0]):19.3f}" for one in figures[kind].values())
        )


def main():
    options, registry = parse_options(__doc__), schemafilter.load_plugins()
    lists = well_extracted_sites(options, registry)
    report("lists", ((site, one, [site / "3.html"]) for site, one, _ in lists), options, registry)
    report("details", detail_sites(options, registry), options, registry)


if __name__ == "__main__":
    main()
