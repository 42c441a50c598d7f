"""The filtration paper's first experiment (its section 5.1), and the accuracy of ``match``.

    python benchmarks/classifier.py CASES

Each attribute of a detail site gets a classifier from its true instances on the first 2 to 5
pages, and is tried on five other pages in two ways. "judged": it accepts its own attribute's
value and refuses those of the site's other attributes (the two count alike). "found": of all the
nodes on the page, the one that it picks has a true value.

For ``match``, the true columns of every two sites of a domain are paired with their names hidden.
Each site loses one column at random, so that some have no counterpart.
"""

import argparse
import json
import random
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from statistics import fmean

from schemafilter import Comparer, Instance, SourceField, TypeClassifier, load_plugins
from schemafilter.classify.candidates import Candidate, assign
from schemafilter.pages.load import PageSource, load_page

TRAINING_SIZES = (2, 3, 4, 5)
MATCHED_ROWS = 20


def locate(page, values):
    """The first node that says exactly a true value, if there is one."""
    found = (node for node in page.order if node.is_text and node.text in values)
    node = next(found, None)
    if node is None:
        return None
    return Instance(page, [node.parent if len(node.parent.children) == 1 else node])


def try_site(folder, features):
    """Yield (training pages, measure, result) for each attribute of a site."""
    truth = json.loads((folder / "truth.json").read_bytes())
    pages = [load_page(PageSource(name, folder / name)) for name in sorted(truth)]
    located = {
        attribute: [locate(page, truth[page.name][attribute]) for page in pages]
        for attribute in truth[pages[0].name]
    }
    comparers = {size: Comparer(features, pages[:size]) for size in TRAINING_SIZES}
    for attribute, instances in located.items():
        own = list(filter(None, instances[5:]))
        others = [
            member
            for name in located
            if name != attribute
            for member in located[name][5:]
            if member
        ]
        if not (all(instances[:2]) and own and others):
            continue
        for size in TRAINING_SIZES:
            seen = list(filter(None, instances[:size]))
            classifier = TypeClassifier(comparers[size], seen, is_basic=True)
            accepted = fmean(classifier.judge(member).accepted for member in own)
            refused = fmean(not classifier.judge(member).accepted for member in others)
            yield size, "judged", (accepted + refused) / 2
            picks = [
                (classifier.find(member.page), truth[member.page.name][attribute]) for member in own
            ]
            yield size, "found", fmean(any(x.text in true for x in found) for found, true in picks)


def try_matching(cases):
    domains = defaultdict(list)
    for path in sorted(cases.glob("check/*/good.jsonl")):
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()[:MATCHED_ROWS]]
        columns = {key: [row[key] for row in rows if isinstance(row[key], str)] for key in rows[0]}
        domains[path.parent.name.partition("-")[0]].append(
            [
                Candidate(key, field=SourceField("", "", some))
                for key, some in columns.items()
                if some
            ]
        )
    rng = random.Random(0)
    right = made = wanted = 0
    for sites in domains.values():
        for both in combinations(sites, 2):
            ours, theirs = (rng.sample(site, len(site) - 1) for site in both)
            pairs = assign(ours, theirs)
            right += sum(a.title == b.title for a, b, _ in pairs)
            made += len(pairs)
            wanted += len({member.title for member in ours} & {member.title for member in theirs})
    print(f"match, by values alone: precision {right / made:.3f}, recall {right / wanted:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--only", choices=["classifier", "match"])
    args = parser.parse_args()
    features = list(load_plugins().features.values())
    if args.only != "classifier":
        try_matching(args.cases)
    if args.only != "match":
        results = defaultdict(list)
        for folder in sorted(args.cases.glob("details/*")):
            for size, measure, result in try_site(folder, features):
                results[size, measure].append(result)
        for size in TRAINING_SIZES:
            judged, found = results[size, "judged"], results[size, "found"]
            print(
                f"{size} pages: judged {fmean(judged):.3f}, found {fmean(found):.3f} "
                f"({len(judged)} attributes)"
            )


if __name__ == "__main__":
    main()
