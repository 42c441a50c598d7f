"""Fit the weights by which sync matches the fields of sources that name them.

With CASES and SCORER it learns each site of `singles` and `details`, syncs them in threes, and
writes the table of pairs anew. Without them it refits on the table that is kept.
"""

import argparse
import json
import logging
import random
import sys
from collections import defaultdict
from functools import partial
from itertools import combinations
from pathlib import Path

from fitting import fit_judge, held_out, read_table, write_table

import schemafilter
import schemafilter_turbosync
from schemafilter.plugin.registry import load_plugins
from schemafilter.syncing.joining import plan_table
from schemafilter.syncing.sites import Learning, read_site
from schemafilter_turbosync.meaning import Evidence
from schemafilter_turbosync.names import name_words

TABLE = "field_pairs"
GROUPS_PER_SITE = 2
HOLDS = 0.6
"""A field stands for a true attribute from this F1 on."""
STRENGTH = 10.0


def attributes_of(case, records):
    """By field, the true attribute that it holds."""
    from suites import compare, details, singles

    truth, found = json.loads((case / "truth.json").read_text(encoding="utf-8")), {}
    names = [name for name in records[0] if not name.startswith("_")]

    def in_list(cells, name):
        given = [value for record in records if (value := singles.only(record[name]))]
        return compare.f1(singles.shared(cells, given), len(given), len(cells))

    def on_pages(wanted, name):
        rows = {Path(one["_page"]).name: compare.fields(one) for one in records}
        return details.page_f1(
            wanted, {page: rows.get(page, {}) for page in truth}, name, list(truth)
        )

    if "columns" in truth:
        columns = zip(truth["columns"], zip(*truth["rows"], strict=True), strict=True)
        tests = {one: partial(in_list, list(filter(None, cells))) for one, cells in columns}
    else:
        tests = {
            one: partial(on_pages, {page: row.get(one, []) for page, row in truth.items()})
            for one in next(iter(truth.values()))
        }
    for attribute, test in tests.items():
        found |= {name: attribute for name in names if test(name) >= HOLDS}
    return found


def label_of(first, second, known, domain):
    """1 or 0, or None where the truth does not say."""
    ours, theirs = known[first.source].get(first.name), known[second.source].get(second.name)
    if ours and theirs:
        return int(ours == theirs)
    if ours or theirs:
        other = second if ours else first
        return 0 if (ours or theirs) in known[other.source].values() else None
    # Of two minor fields with unrelated names, few are one thing. Court tables have few such.
    related = name_words(f"{first.name} {first.label}") & name_words(
        f"{second.name} {second.label}"
    )
    return None if related or domain == "court" else 0


def pairs_in(sites, known, domain, registry):
    seen = []
    spy = schemafilter.Matcher("spy", lambda fields: seen.extend(fields) or [])
    registry.matchers["spy"] = spy
    plan_table(sites, [], [], registry, None, {"matcher": "spy", "rounds": 0})
    evidence = Evidence(seen)
    for (i, first), (j, second) in combinations(enumerate(seen), 2):
        label = label_of(first, second, known, domain)
        if first.source != second.source and label is not None and not evidence.forbidden[i, j]:
            features = {name: matrix[i, j] for name, matrix in evidence.features.items()}
            yield {"site": first.source, "case": second.source, "label": label, **features}


def all_pairs(cases, registry):
    domains, known = defaultdict(list), {}
    for case in sorted([*cases.glob("singles/*"), *cases.glob("details/*")]):
        records = "page" if case.parent.name == "details" else "list"
        learn = partial(schemafilter.learn, visual="off", records=records, registry=registry)
        site = read_site(case, Learning(learn, registry=registry))
        if site.records:
            known[site.name] = attributes_of(case, list(site.records))
            domains[site.name.split("-")[0]].append(site)
    pick = random.Random(0)
    for domain, sites in domains.items():
        for _ in range(GROUPS_PER_SITE * len(sites) if len(sites) > 3 else 2):
            yield from pairs_in(pick.sample(sites, min(3, len(sites))), known, domain, registry)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="?", help="the folder of unpacked cases")
    parser.add_argument("scorer", type=Path, nargs="?", help="the folder with the scorer's suites/")
    args = parser.parse_args()
    if args.scorer:
        logging.disable(logging.WARNING)
        sys.path.insert(0, str(args.scorer))
        write_table(TABLE, list(all_pairs(args.cases, load_plugins())))
    rows, fit = read_table(TABLE), partial(fit_judge, strength=STRENGTH)
    outcomes = [
        (row["label"], scorer.judge(None, row).probability > 0.5)
        for case, scorer in held_out(rows, fit)
        for row in case
    ]
    right = sum(label and said for label, said in outcomes)
    wanted, found = (sum(column) for column in zip(*outcomes, strict=True))
    print(f"{len(rows)} pairs, {wanted:.0f} matches. Cross-validated by site:")
    print(f"precision {right / found:.3f}, recall {right / wanted:.3f}")
    scorer = fit(rows)
    data = {
        "bias": round(scorer.bias, 3),
        "weights": {name: round(weight, 3) for name, weight in scorer.weights.items()},
        "means": {name: round(mean, 3) for name, mean in scorer.means.items()},
    }
    path = Path(schemafilter_turbosync.__file__).with_name("fitted.json")
    path.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
