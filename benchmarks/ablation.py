"""What the passes, the boxes and the features plugin add: the scorer's suites, with each off.

    python benchmarks/ablation.py SCORER_FOLDER --data CASES [SUITE...]

It prints the table of docs/benchmarks.md. It runs in one process, so that each page is drawn once.
"""

import argparse
import json
import logging
import sys
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from statistics import fmean
from subprocess import CompletedProcess

import schemafilter
from schemafilter.browser.boxes import add_boxes
from schemafilter.doubts import doubts_raised
from schemafilter.pages.load import PageSource, load_page

FIGURES = {"singles": "cell_f1", "lists": "cell_f1", "details": "field_f1", "recipes": "field_f1"}
SETTINGS = {
    "Passes and boxes": {"boxes": True},
    "Passes, no boxes": {},
    "Boxes, no passes": {"boxes": True, "passes": []},
    "Neither": {"passes": []},
    "Passes, no features plugin": {"disabled": ["features"]},
}


@lru_cache(maxsize=16)
def loaded(path, *, boxes):
    page = load_page(PageSource(path.name, path))
    add_boxes([page], "on" if boxes else "off")
    return page


class InProcess:
    """Stands where the scorer's suites expect the object that runs the command."""

    learn_args = ()

    def __init__(self, boxes=False, passes=None, disabled=()):
        registry = schemafilter.load_plugins(disabled=disabled)
        self.options = {"passes": passes, "visual": "off", "registry": registry}
        self.boxes = boxes
        self.wrappers = {}

    def learn(self, paths, name, *flags):
        pages = [replace(loaded(path, boxes=self.boxes)) for path in paths]
        records = flags[1] if flags else "auto"
        self.wrappers[name] = schemafilter.learn(pages, records=records, **self.options)
        return 0.0

    def extract(self, paths, name):
        pages = {path.name: replace(loaded(path, boxes=False)) for path in paths}
        return {key: self.wrappers[name].read(page).records for key, page in pages.items()}

    def call(self, _command, path, *_flags, ok):
        with doubts_raised() as doubts:
            self.learn([path], path)
            records = self.extract([path], path)[path.name]
        return CompletedProcess(
            (), 0, "\n".join(map(json.dumps, records)), "\n".join(map(str, doubts))
        )


def figure(suite, case, bench):
    module = import_module(f"suites.{suite}")
    figures = module.worst(case)
    try:
        module.score(bench, case, Path(), figures)
    except schemafilter.SchemafilterError as error:
        print(f"{case.name}: {error}", file=sys.stderr)
    return figures[FIGURES[suite]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scorer", help="the folder that holds the scorer's `suites` package")
    parser.add_argument("suites", nargs="*", default=list(FIGURES), metavar="SUITE")
    parser.add_argument("--data", required=True, type=Path, help="the unpacked cases")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth site")
    options = parser.parse_intermixed_args()
    sys.path.insert(0, options.scorer)
    logging.getLogger("schemafilter").setLevel(logging.ERROR)
    benches = [InProcess(**setting) for setting in SETTINGS.values()]
    columns = []
    for suite in options.suites:
        cases = sorted((options.data / suite).iterdir())[:: options.every]
        rows = [[figure(suite, case, bench) for bench in benches] for case in cases]
        columns.append([f"{fmean(scores):.3f}" for scores in zip(*rows, strict=True)])
        print(suite, len(cases), "sites:", *columns[-1], file=sys.stderr)
    print("| |", " | ".join(f"`{suite}`" for suite in options.suites), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for name, *cells in zip(SETTINGS, *columns, strict=True):
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
