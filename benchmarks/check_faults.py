"""How often ``check`` catches faults planted in the true records of the list sites.

The baseline is pages 1 and 2, some twenty records, and the run is page 3: other domains and far
less evidence than the scorer's ``check`` suite has. Each fault goes into each well-filled column.

    python benchmarks/check_faults.py CASES [-v]
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from schemafilter import Baseline, load_plugins


def garbled(text):
    return text.replace(" ", "\xa0", 1).encode().decode("latin-1")


# From a value, its record's number and the next column's value, to the broken value.
FAULTS = {
    "emptied": lambda text, number, other: None,
    "thinned": lambda text, number, other: text if number % 2 else None,
    "markup": lambda text, number, other: text if number % 3 else f"<b>{text}</b>",
    "mojibake": lambda text, number, other: garbled(text),
    "labelled": lambda text, number, other: f"Detail: {text}",
    "merged": lambda text, number, other: f"{text} {other}",
    "copied": lambda text, number, other: other,
    "one word": lambda text, number, other: text.split(" ")[0],
    "halved": lambda text, number, other: text[: len(text) // 2],
}


def broken_runs(records):
    names = [name for name in records[0] if fmean(bool(one[name]) for one in records) >= 0.9]
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        for kind, fault in FAULTS.items():
            if name != other or kind not in ("merged", "copied"):
                values = [fault(one[name], n, one[other]) for n, one in enumerate(records)]
                yield kind, [{**one, name: new} for one, new in zip(records, values, strict=True)]
        yield "constant", [{**one, name: records[0][name]} for one in records]
        yield "swapped", [{**one, name: one[other], other: one[name]} for one in records]
    yield "repeated", [records[number % 3] for number in range(len(records))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="the folder of unpacked benchmark cases")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the false alarms")
    options = parser.parse_args()
    registry, alarms = load_plugins(), defaultdict(list)
    for site in sorted((options.cases / "lists").iterdir()):
        *good, later = [
            [{f"column_{n}": cell for n, cell in enumerate(row)} for row in rows]
            for rows in json.loads((site / "truth.json").read_bytes()).values()
        ]
        baseline = Baseline.learn(good, registry)
        verdict = baseline.check(later)
        alarms["sound"].append(not verdict.passed)
        if not verdict.passed:
            if options.verbose:
                print(site.name, verdict, sep="\n")
            continue
        for kind, run in broken_runs(later):
            if sum(a != b for a, b in zip(run, later, strict=True)) >= len(later) / 4:
                alarms[kind].append(not baseline.check(run).passed)
    for kind, raised in alarms.items():
        print(f"{kind:10} {fmean(raised):.3f} of {len(raised)} runs failed the check")


if __name__ == "__main__":
    main()
