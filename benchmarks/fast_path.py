"""Does the fast path give what the aligner gives on real pages, and how often is it taken?

    python benchmarks/fast_path.py CASES [--wrappers DIR] [--every N] [SUITE...]

For each site of the suites, a wrapper is learned from the first half of its pages, or is the one
that a release saved. It then reads every page in both ways, in several rounds, so that it also
compiles patterns for the common shapes. The records, the fit and every report must be equal.

"unparsed" is the share of pages of which no tree was built. "selected" is the share of values that
were read without the aligner: "new" on the pages that were not learned from, when they first come,
and "again" in the last round.
"""

import argparse
import logging
from collections import Counter
from pathlib import Path

import msgspec

import schemafilter
from schemafilter.pages.load import Markup
from schemafilter.wrapper.apply.fast import blocks, shapes
from schemafilter.wrapper.apply.fast.excerpts import Excerpt
from schemafilter.wrapper.apply.fast.skimming import Skimmer
from schemafilter.wrapper.apply.reader import Reader

ROUNDS = 3
SHAPES = {"lists": "list", "singles": "auto", "details": "page", "recipes": "page"}


def wrapper_of(suite, site, options, registry):
    """Return the wrapper, the site's pages, and how many of them it was learned from."""
    if suite == "released":
        site, saved = (
            options.cases / msgspec.json.decode((site / "records.json").read_bytes())["folder"],
            site / "wrapper.json",
        )
    else:
        saved = options.wrappers and options.wrappers / f"{suite}-{site.name}.json"
    paths = sorted(site.glob("*.html"))
    known = (len(paths) + 1) // 2
    if saved and saved.exists():
        return schemafilter.Wrapper.load(saved), paths, known
    choices = {"visual": "off", "records": SHAPES[suite], "output": saved, "registry": registry}
    return schemafilter.learn(paths[:known], **choices), paths, known


def outcome(reading):
    return reading.records, reading.fit, reading.misfit, reading.moved, reading.remarks, reading.cut


def tally(wrapper, paths, known):
    fast, aligner, counts = Skimmer(wrapper.data), Reader(wrapper.data), Counter()
    pages = [Markup.of(path.read_bytes(), str(path), None) for path in paths]
    wanted = [outcome(aligner.read(page.parse())) for page in pages]
    differing = set()
    for number in range(ROUNDS):
        for at, page in enumerate(pages):
            reading = fast.skim(page)
            if outcome(reading) != wanted[at]:
                differing.add(page.name)
            hits = [hit for one in reading.found for hit in one.match.hits]
            when = "again" if number == ROUNDS - 1 else "new" if not number and at >= known else ""
            counts[f"values {when}"] += len(hits)
            counts[f"selected {when}"] += sum(
                not isinstance(hit.nodes, list | tuple) or not hit.nodes for hit in hits
            )
            counts["unparsed"] += not number and isinstance(reading.page, Excerpt)
    for name in sorted(differing):
        print(f"{name}: the two ways differ")
    return counts + Counter(sites=1, pages=len(pages), differing=len(differing))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path, help="the folder of unpacked cases")
    parser.add_argument("suites", nargs="*", default=["released", *SHAPES])
    parser.add_argument("--wrappers", type=Path, help="a folder that keeps wrappers between runs")
    parser.add_argument("--every", type=int, default=1, help="take every Nth site")
    options = parser.parse_intermixed_args()
    logging.disable(logging.WARNING)
    shapes.COMMON, blocks.FIRST_PAGES = 2, 0  # So that three rounds reach every stage.
    registry, has_failed = schemafilter.load_plugins(), False
    for suite in options.suites:
        total = Counter()
        for site in sorted((options.cases / suite).iterdir())[:: options.every]:
            try:
                wrapper, paths, known = wrapper_of(suite, site, options, registry)
            except schemafilter.SchemafilterError:
                continue
            total += tally(wrapper, paths, known) if paths else Counter()
        new, again = (
            f"{total[f'selected {when}'] / total[f'values {when}']:.0%}"
            if total[f"values {when}"]
            else "-"
            for when in ("new", "again")
        )
        print(
            f"{suite:9}{total['sites']:3} sites {total['pages']:4} pages",
            f"{total['differing']} differ; unparsed {total['unparsed'] / total['pages']:.0%};",
            f"selected {new} new, {again} again",
            flush=True,
        )
        has_failed = has_failed or total["differing"] > 0
    raise SystemExit(has_failed)


if __name__ == "__main__":
    main()
