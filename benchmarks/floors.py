"""Scores a sample of the benchmark, and fails if an accuracy figure is below its floor.

python benchmarks/floors.py SCORER_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

# By suite: every how many cases one is taken, and the least that each figure may be. The floors
# sit a little under the sample's figures. Those that count faults are ceilings.
FLOORS = {
    "wild": (40, {"cell_f1": 0.8, "shape_right": 0.9}),
    "singles": (5, {"cell_f1": 0.92, "by_name_f1": 0.82, "silently_wrong": 0.08}),
    "named": (10, {"precision": 0.93, "product_f1": 0.88, "article_f1": 0.88}),
    "strings": (1, {"field_f1": 0.95}),
    "strangers": (6, {"gave_records": 0.02, "not_named": 0.02, "own_refused": 0}),
    "released": (2, {"same_cells": 0.995, "same_keys": 1}),
    "lists": (7, {"record_f1": 0.98, "cell_f1": 0.95, "one_page_cell_f1": 0.95, "same_keys": 1}),
    "details": (4, {"field_f1": 0.92, "shape_guessed": 1}),
    "recipes": (5, {"field_f1": 0.88}),
    "clean": (9, {"sound": 1, "incorrect": 1, "incomplete": 1, "consecutive": 1}),
    "sync": (7, {"intact_error": 0.005, "mild_error": 0.025, "harsh_error": 0.02}),
    "check": (8, {"caught": 0.98, "false_alarms": 0.03}),
}
CEILINGS = ("error", "false_alarms", "failed", "wrong", "gave_records", "not_named", "refused")


def totals_of(scorer, suite, every):
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results.json")
        options = ["--every", str(every), "--learn-args=--visual off", "--json", results]
        subprocess.run([sys.executable, Path(scorer, "score"), suite, *options], check=True)
        return json.loads(results.read_text())[suite]["totals"]


def main(scorer):
    misses = []
    for suite, (every, floors) in FLOORS.items():
        totals = totals_of(scorer, suite, every)
        for name, limit in {**floors, "failed": 0}.items():
            is_ceiling = name.endswith(CEILINGS)
            if totals[name] > limit if is_ceiling else totals[name] < limit:
                misses.append(f"{suite}: {name} is {totals[name]:.3f}, past its limit of {limit}")
    sys.exit("\n".join(misses) or 0)


if __name__ == "__main__":
    main(sys.argv[1])
