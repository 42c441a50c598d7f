"""Score every extractor, after Table 1 of the turbo sync paper.

    python benchmarks/extractors.py CASES SCORER [--every N] [--extractors NAME,...] [-v]

CASES is the folder of unpacked cases, and SCORER the folder that holds the scorer's ``suites``.
It prints cell F1 on `lists` with the passes on and off, and column F1 on `merge` with and without
sync, all with --visual off. A site that fails scores 0 and is counted.
"""

import argparse
import json
import logging
import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import fmean, median

import schemafilter

EXTRACTORS = "lines,treealign,roadrunner,exalg,fivatech"
HEADER = (
    "Extractor", "`lists`, no passes", "`lists`, passes", "Median CPU s to learn",
    "`merge`, no sync", "`merge`, sync", "Failed",
)  # fmt: skip


def score_site(case, extractor, passes, registry):
    """Return the cell F1 on the last page, and the CPU seconds to learn from the others."""
    *seen, unseen = sorted(case.glob("*.html"))
    truth = json.loads((case / "truth.json").read_text(encoding="utf-8"))[unseen.name]
    start = time.process_time()
    wrapper = schemafilter.learn(
        seen, extractor=extractor, passes=passes, visual="off", registry=registry
    )
    seconds = time.process_time() - start
    try:
        records = wrapper.extract(unseen)
    except schemafilter.MisfitError:
        records = []  # As in the scorer, a reported misfit scores 0 but is no failure.
    return import_module("suites.lists").score_page(truth, records)[1], seconds


def score_lists(args, extractor, passes, registry):
    scores, times, failed = [], [], 0
    for case in sorted((args.cases / "lists").iterdir())[:: args.every]:
        try:
            score, seconds = score_site(case, extractor, passes, registry)
            times.append(seconds)
        except Exception as error:  # The table counts crashes; it does not stop at one.
            print(f"{extractor} failed on {case.name}: {error!r}", file=sys.stderr)
            score, failed = 0.0, failed + 1
        scores.append(score)
        if args.verbose:
            mode = "passes" if passes is None else "no passes"
            print(f"{extractor}, {mode}, {case.name}: {score:.3f}", file=sys.stderr)
    return fmean(scores), median(times or [0]), failed


def score_merge(args, extractor, passes):
    flags = ["--extractor", extractor, "--visual", "off", "--passes", ",".join(passes) or "none"]
    command = [sys.executable, "-m", "schemafilter"]
    bench = import_module("suites.harness").Bench(command, flags, args.cases, "", args.every, 1)
    totals, _ = bench.run_suite(import_module("suites.merge"))
    return totals["column_f1"], totals["failed"]


def row(args, extractor, registry):
    cells, failed = ["-"] * 5, 0
    if "lists" in args.suites:
        off, on = (score_lists(args, extractor, passes, registry) for passes in ([], None))
        cells[:3] = f"{off[0]:.3f}", f"{on[0]:.3f}", f"{on[1]:.2f}"
        failed += off[2] + on[2]
    if "merge" in args.suites:
        filtration = [name for name, one in registry.passes.items() if one.scope == "source"]
        off, on = (score_merge(args, extractor, passes) for passes in (filtration, registry.passes))
        cells[3:] = f"{off[0]:.3f}", f"{on[0]:.3f}"
        failed += off[1] + on[1]
    return [f"`{extractor}`", *cells, str(failed)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth case")
    parser.add_argument("--extractors", default=EXTRACTORS, metavar="NAME,...")
    parser.add_argument("--suites", default="lists,merge", metavar="NAME,...")
    parser.add_argument("-v", "--verbose", action="store_true", help="print a line per site")
    args = parser.parse_args()
    sys.path.insert(0, str(args.scorer))
    sys.dont_write_bytecode = True
    logging.getLogger("schemafilter").setLevel(logging.ERROR)
    registry = schemafilter.load_plugins()
    for cells in (HEADER, ["---"] * len(HEADER)):
        print("|", " | ".join(cells), "|")
    for extractor in args.extractors.split(","):
        print("|", " | ".join(row(args, extractor, registry)), "|", flush=True)


if __name__ == "__main__":
    main()
