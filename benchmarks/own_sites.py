"""Scores `extract` on any folders that hold pages and an expected.jsonl.

python benchmarks/own_sites.py [FOLDER...] [options of extract, such as --visual off]

Each folder is learned by itself. Records are paired with the expected ones of their page, in order,
by the values that they share. A cell is right if it is exactly the expected one. `cells` is the F1
of the cells when each expected field has the field that suits it best, and `by name` when it has
the field of its own name. Fields that expected.jsonl leaves out are not judged.
"""

import json
import subprocess
import sys
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from statistics import fmean

from schemafilter import align_sequences
from schemafilter.tables.read import read_records

EXPECTED = "expected.jsonl"


def cells_by_page(records):
    pages = defaultdict(list)
    for record in records:
        filled = {key: value for key, value in record.items() if value not in (None, "", [])}
        cells = {key: json.dumps(value) for key, value in filled.items() if key[0] != "_"}
        pages[Path(record.get("_page", "")).name].append(cells)
    return pages


def score(expected, found):
    """Return the F1 of the cells: with the best field for each expected one, and by name."""
    wanted, given = cells_by_page(expected), cells_by_page(found)
    pairs = [
        (rows[i], given[page][j])
        for page, rows in wanted.items()
        for i, j in align_sequences(
            rows, given[page], lambda a, b: len({*a.values()} & {*b.values()})
        )
    ]
    rows, records = ([one for some in side.values() for one in some] for side in (wanted, given))

    def counts(name, field):
        right = sum(name in row and row[name] == record.get(field) for row, record in pairs)
        return right, sum(field in one for one in records), sum(name in one for one in rows)

    def f1(right, given, wanted):
        return 2 * right / (given + wanted)

    names, fields = (sorted({key for one in side for key in one}) for side in (rows, records))
    best = [
        max((counts(name, field) for field in [name, *fields]), key=lambda one: f1(*one))
        for name in names
    ]
    by_name = [counts(name, name) for name in names]
    return tuple(f1(*map(sum, zip(*some, strict=True))) for some in (best, by_name))


def main(arguments):
    folders = list(takewhile(lambda one: not one.startswith("-"), arguments))
    roots = map(Path, folders or [Path(__file__).parent.parent / "fixtures/sites"])
    sites = [file.parent for root in roots for file in sorted(root.rglob(EXPECTED))]
    if not sites:
        sys.exit(f"no folder with an {EXPECTED} was found")
    scores = []
    print(f"{'cells':>6} {'by name':>8}  site")
    for site in sites:
        expected = list(read_records(site / EXPECTED))
        if not expected or not all("_page" in record for record in expected):
            sys.exit(f"{site / EXPECTED}: it needs records, each with its page's name as _page")
        command = [sys.executable, "-m", "schemafilter", "extract", site, "--quiet"]
        options = [*arguments[len(folders) :], "--format", "jsonl"]
        done = subprocess.run([*command, *options], stdout=subprocess.PIPE, check=False)
        scores.append(score(expected, map(json.loads, done.stdout.splitlines())))
        print("{:6.3f} {:8.3f} ".format(*scores[-1]), site.name, flush=True)
    print("{:6.3f} {:8.3f}  mean".format(*map(fmean, zip(*scores, strict=True))))


if __name__ == "__main__":
    main(sys.argv[1:])
