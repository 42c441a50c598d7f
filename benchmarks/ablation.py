"""What the passes and the boxes add: the scorer's suites, with each of them on and off.

    python benchmarks/ablation.py CASES SCORER_FOLDER [SUITE...]

It runs in one process, so that each page is rendered once.
"""

import logging
import sys
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from statistics import fmean

import schemafilter
from schemafilter.browser.boxes import add_boxes
from schemafilter.pages.load import PageSource, load_page

FIGURES = {"lists": "cell_f1", "details": "field_f1", "recipes": "field_f1"}
SETTINGS = [(passes, boxes) for boxes in (False, True) for passes in (False, True)]


@lru_cache(maxsize=16)
def rendered(path):
    page = load_page(PageSource(path.name, path))
    add_boxes([page], "on")
    return page


class InProcess:
    """Stands where the scorer's suites expect the object that runs the command."""

    def __init__(self, passes, boxes, registry):
        self.options = {"passes": None if passes else [], "visual": "off", "registry": registry}
        self.boxes = boxes
        self.wrappers = {}

    def learn(self, paths, name, *flags):
        pages = [
            rendered(path) if self.boxes else replace(rendered(path), boxes={}) for path in paths
        ]
        records = flags[1] if flags else "auto"
        self.wrappers[name] = schemafilter.learn(pages, records=records, **self.options)
        return 0.0

    def extract(self, paths, name):
        pages = {path.name: load_page(PageSource(path.name, path)) for path in paths}
        return {key: self.wrappers[name].read(page).records for key, page in pages.items()}


def figure(suite, case, bench):
    module = import_module(f"suites.{suite}")
    figures = module.worst(case)
    try:
        module.score(bench, case, Path(), figures)
    except schemafilter.SchemafilterError as error:
        print(f"{case.name}: {error}", file=sys.stderr)
    return figures[FIGURES[suite]]


def main(cases, scorer, *suites):
    sys.path.insert(0, scorer)
    logging.getLogger("schemafilter").setLevel(logging.ERROR)
    registry = schemafilter.load_plugins()
    for suite in suites or FIGURES:
        rows = [
            [figure(suite, case, InProcess(*setting, registry)) for setting in SETTINGS]
            for case in sorted(Path(cases, suite).iterdir())
        ]
        for (passes, boxes), scores in zip(SETTINGS, zip(*rows, strict=True), strict=True):
            print(
                f"{suite} {FIGURES[suite]} passes={passes} boxes={boxes}: {fmean(scores):.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
