"""What the sync benchmarks share: running a case of the ``sync`` suite in this process."""

import argparse
import json
import logging
import sys
from collections import defaultdict
from pathlib import Path

import schemafilter


def parser(description):
    found = argparse.ArgumentParser(description=description)
    found.add_argument("cases", type=Path, help="the folder of unpacked cases")
    found.add_argument("scorer", type=Path, help="the folder that holds the scorer's suites/")
    found.add_argument("--only", default="", help="take the cases whose names hold this")
    logging.disable(logging.WARNING)  # Hundreds of doubts would bury the table.
    return found


def cases(args, scenario):
    sys.path.insert(0, str(args.scorer))
    return [one for one in sorted(args.cases.glob(f"sync/*-{scenario}-*")) if args.only in one.name]


def truth_of(case):
    return json.loads((case / "truth.json").read_text(encoding="utf-8"))


def score(case, names=None, reference=None, **options):
    """Return the error and the match F1 of syncing a case's sources, or only those in ``names``."""
    from suites.sync import score_table

    truth = {name: one for name, one in truth_of(case).items() if names is None or name in names}
    reference = sorted(case.glob("reference/*")) if reference is None else reference
    sources = [case / f"{name}.jsonl" for name in truth]
    table = defaultdict(list)
    for row in schemafilter.sync(sources, reference=reference, **options).rows:
        table[row["_source"]].append(row)
    return score_table(truth, table)
