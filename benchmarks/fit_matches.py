"""Fit the weights by which sync matches the fields of sources that name them.

With CASES and SCORER it learns each site of `singles` and `details`, matches them in groups of
up to five, and writes the table of pairs anew. It then prints the F1 of the groups' columns too, by
weights that saw none of a group's sites. Without them it refits on the table that is kept.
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
from statistics import fmean
from unittest.mock import patch
from zlib import crc32

from fitting import fit_judge, held_out, read_table, signs_of, write_table, write_weights

import schemafilter
from schemafilter.plugin.registry import load_plugins
from schemafilter.syncing.joining import plan_table
from schemafilter.syncing.sites import Learning, read_site
from schemafilter_turbosync import meaning
from schemafilter_turbosync.matchers import turbo_match
from schemafilter_turbosync.names import name_words

TABLE = "field_pairs"
FOLDS = 4
GROUPS_PER_FOLD = {"court": 10, "index": 3}
HOLDS = 0.6
"""A field stands for a true attribute from this F1 on."""
SIGNS = signs_of(
    """values shared_words shapes habits overall rivals features same_kind same_name name_words
    name_stems prominence both_lead both_titles both_identifiers same_term same_form same_role
    first_of_their_sort same_outline least_fill least_variety""",
    """kind_clash other_names spoken_for only_form other_terms other_forms place_gap variety_gap
    size_gap digits_gap""",
)
fit = partial(fit_judge, strength=2.0, signs=SIGNS)


def scores_of(case, records):
    """By true attribute, each field's F1."""
    from suites import compare, details, singles

    truth = json.loads((case / "truth.json").read_text(encoding="utf-8"))
    names = [name for name in records[0] if not name.startswith("_")]

    def in_list(cells, name):
        given = [value for record in records if (value := singles.only(record[name]))]
        return compare.f1(singles.shared(cells, given), len(given), len(cells))

    if "columns" in truth:
        columns = zip(truth["columns"], zip(*truth["rows"], strict=True), strict=True)
        tests = {one: partial(in_list, list(filter(None, cells))) for one, cells in columns}
    else:
        rows = {page: {} for page in truth}
        rows |= {Path(one["_page"]).name: compare.fields(one) for one in records}
        wanted = {
            one: {page: row.get(one, []) for page, row in truth.items()}
            for one in next(iter(truth.values()))
        }
        tests = {
            one: lambda name, values=values: details.page_f1(values, rows, name, list(truth))
            for one, values in wanted.items()
            if any(values.values())
        }
    return {one: {name: test(name) for name in names} for one, test in tests.items()}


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


def fields_of(sites, registry):
    seen = []
    registry.matchers["spy"] = schemafilter.Matcher("spy", lambda fields: seen.extend(fields) or [])
    plan_table(sites, [], [], registry, None, {"matcher": "spy", "rounds": 0})
    return seen


def groups_in(cases, registry):
    """Return each group's fold, domain and fields, and each site's scores."""
    folds, scores = defaultdict(list), {}
    for case in sorted([*cases.glob("singles/*"), *cases.glob("details/*")]):
        records = "page" if case.parent.name == "details" else "list"
        learn = partial(schemafilter.learn, visual="off", records=records, registry=registry)
        site, domain = read_site(case, Learning(learn, registry=registry)), case.name.split("-")[0]
        scores[site.name] = scores_of(case, list(site.records))
        fold = crc32(site.name.encode()) % FOLDS if domain in GROUPS_PER_FOLD else domain
        folds[fold, domain].append(site)
    pick, groups = random.Random(0), []
    for (fold, domain), sites in folds.items():
        sizes = (min(len(sites), pick.randint(3, 5)) for _ in range(GROUPS_PER_FOLD.get(domain, 0)))
        chosen = [pick.sample(sites, size) for size in sizes]
        for some in chosen or [sites, *list(combinations(sites, 2))[:3]]:
            groups.append((fold, domain, fields_of(some, registry)))
    return groups, scores


def pairs_in(fields, scores, domain):
    known = {
        site: {name: one for one in some for name in some[one] if some[one][name] >= HOLDS}
        for site, some in scores.items()
    }
    evidence = meaning.Evidence(fields)
    for (i, first), (j, second) in combinations(enumerate(fields), 2):
        label = label_of(first, second, known, domain)
        if first.source != second.source and label is not None and not evidence.forbidden[i, j]:
            features = {name: matrix[i, j] for name, matrix in evidence.features.items()}
            yield {"site": first.source, "case": second.source, "label": label, **features}


def column_f1(fields, scores, scorer):
    """As `score merge` has it, but with each source's fields as they were learned."""
    with patch.object(meaning, "_fitted", lambda: (scorer.weights, scorer.means, scorer.bias)):
        columns = [{one.source: one.name for one in group} for group in turbo_match(fields)]
    holders = defaultdict(list)
    for site in dict.fromkeys(one.source for one in fields):
        for attribute in scores[site]:
            holders[attribute].append(site)
    return fmean(
        max(fmean(scores[s][attribute].get(column.get(s), 0) for s in sites) for column in columns)
        for attribute, sites in holders.items()
        if len(sites) > 1
    )


def measure_anew(cases):
    groups, scores = groups_in(cases, load_plugins())
    rows = [(fold, row) for fold, domain, some in groups for row in pairs_in(some, scores, domain)]
    write_table(TABLE, [row for _, row in rows])
    folds = [None, *dict.fromkeys(fold for fold, _ in rows)]
    scorers = {one: fit([row for fold, row in rows if fold != one]) for one in folds}
    figures = defaultdict(list)
    for fold, domain, fields in groups:
        both = [column_f1(fields, scores, scorers[one]) for one in (None, fold)]
        figures[domain if domain in GROUPS_PER_FOLD else "details"].append(both)
    for domain, found in figures.items():
        seen, unseen = map(fmean, zip(*found, strict=True))
        print(f"{len(found)} {domain} groups: in sample {seen:.3f}, cross-validated {unseen:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="?", help="the folder of unpacked cases")
    parser.add_argument("scorer", type=Path, nargs="?", help="the folder with the scorer's suites/")
    args = parser.parse_args()
    if args.scorer:
        logging.disable(logging.WARNING)
        sys.path.insert(0, str(args.scorer))
        measure_anew(args.cases)
    rows = read_table(TABLE)
    outcomes = [
        (row["label"], scorer.judge(None, row).probability > 0.5)
        for case, scorer in held_out(rows, fit)
        for row in case
    ]
    right = sum(label and said for label, said in outcomes)
    wanted, found = (sum(column) for column in zip(*outcomes, strict=True))
    print(f"{len(rows)} pairs, {wanted:.0f} matches. Cross-validated by site:")
    print(f"precision {right / found:.3f}, recall {right / wanted:.3f}")
    write_weights("fitted", fit(rows), Path(meaning.__file__).parent)


if __name__ == "__main__":
    main()
