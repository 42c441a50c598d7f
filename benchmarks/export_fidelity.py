"""Does the exported module give what the wrapper gives?

    python benchmarks/export_fidelity.py CASES [--unseen N] [--wrappers DIR] [--to frostwork] [-v]

A wrapper is learned from two pages of each list site, without boxes, and exported. The wrapper and
the module then read the remaining page, which neither has seen.

A site is reproduced when the wrapper finds records and the module returns exactly those: as many,
in the same order, with every cell equal character for character, links, images and nested lists
included. One differing cell fails the site, even where it is the wrapper that is wrong.

The share of equal cells is a mean over sites. It counts the cells that either side fills, and all
those of a record that only one side has.
"""

import argparse
import json
import logging
import sys
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from statistics import fmean, median
from types import ModuleType

import schemafilter
from schemafilter.pages.decode import to_utf8

ADDRESS = "https://site.example/list/page"
"""Both sides are told this address, so that relative links have to be resolved."""


def wrapper_of(site, options, registry):
    saved = options.wrappers and options.wrappers / f"{site.name}.{options.unseen}.json"
    if saved and saved.exists():
        return schemafilter.Wrapper.load(saved)
    pages = [site / f"{number}.html" for number in (1, 2, 3) if number != options.unseen]
    return schemafilter.learn(pages, visual="off", output=saved, registry=registry)


def equal_cells(wanted, got):
    """The share of cells that agree, with the records paired in order."""
    lines = [[json.dumps(record) for record in side] for side in (wanted, got)]
    pairs = [
        pair
        for _, a, b, c, d in SequenceMatcher(None, *lines, autojunk=False).get_opcodes()
        for pair in zip_longest(wanted[a:b], got[c:d], fillvalue={})
    ]
    cells = [
        a.get(key) == b.get(key) for a, b in pairs for key in a | b if a.get(key) or b.get(key)
    ]
    return fmean(cells or [0])


def measure(site, options, registry):
    """Return whether the site is reproduced, its share of equal cells, and the module's lines."""
    page = (site / f"{options.unseen}.html").read_bytes()
    wrapper = wrapper_of(site, options, registry)
    source = schemafilter.export(wrapper, to=options.to)
    module = sys.modules["exported"] = ModuleType("exported")
    exec(source, vars(module))
    got = module.extract(to_utf8(page).decode(), ADDRESS)
    records = wrapper.extract(page, url=ADDRESS)
    wanted = [{key: one[key] for key in wrapper.columns} for one in records]
    return bool(wanted) and got == wanted, equal_cells(wanted, got), source.count("\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path, help="the folder of unpacked cases")
    parser.add_argument("--unseen", type=int, choices=(1, 2, 3), default=3, help="the page to read")
    parser.add_argument("--wrappers", type=Path, help="a folder that keeps wrappers between runs")
    parser.add_argument("--only", default="", help="only the sites with this in their name")
    parser.add_argument("--to", choices=("parsel", "frostwork"), default="parsel")
    parser.add_argument("-v", action="store_true", help="name the sites that differ")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    registry, results = schemafilter.load_plugins(), []
    sites = [one for one in (options.cases / "lists").iterdir() if options.only in one.name]
    for site in sorted(sites):
        try:
            results.append(measure(site, options, registry))
        except schemafilter.SchemafilterError as error:
            results.append((False, 0.0, 0))
            print(f"{site.name}: counted as failed: {error}")
        if options.v and not results[-1][0]:
            print(f"{site.name:26} {results[-1][1]:.3f} of the cells")
    exact, shares, lines = zip(*results, strict=True)
    print(f"sites reproduced exactly  {sum(exact)} of {len(exact)} ({fmean(exact):.1%})")
    print(f"equal cells               {fmean(shares):.1%}")
    print(f"median lines of a module  {median(filter(None, lines)):.0f}")


if __name__ == "__main__":
    main()
