"""Fit the model by which the filtration passes split and merge types.

    python benchmarks/fit_filtration.py CASES SCORER --cache pairs.json [--write] [-v]

It measures the pairs of filtration_cases.py once, and keeps them in the cache. It then runs the
passes on every tree of wild_trees and clean with a model that was fitted without that site, and
prints the scorer's figures. --write stores the model that is fitted on all sites.
"""

import argparse
import gc
import json
import sys
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from filtration_cases import READERS, induced_tree
from sklearn.ensemble import HistGradientBoostingClassifier

from schemafilter import Context, Kind, load_plugins
from schemafilter.classify.sameness import WEIGHTS, Sameness
from schemafilter.plugin.running import inducer, run_passes
from schemafilter.schema.treefile import read_tree
from schemafilter_features import subtrees, values

FOLDS = 5
FEATURES = frozenset({*values.MEASURES, *subtrees.MEASURES} - subtrees.VISUAL.keys())
"""Boxes are optional, so they count by their declared weights and the model stands without them."""
SETTING = ("varied_", "own_", "count", "other_count", "markup_size", "shared_")
"""The other inputs are differences, and more of a difference never speaks for one type."""
MARKUP = (
    "classes",
    "attributes",
    "nesting",
    "roles",
    "paths",
    "markup",
    "path_order",
    "_share",
    "_count",
    "links",
)
STRESS = {"menus": 3}
"""Most sets of a page are menus, and few of the cases are."""


def site_of(case):
    """The firm, such as "bbc" for "articles-news.bbc.co.uk", whatever the suite."""
    subject, _, host = case.partition("-")
    names = (host if host and "." not in subject else case).split(".")
    return next((name for name in reversed(names[:-1]) if len(name) > 3), names[0])


def fold_of(case):
    return zlib.crc32(site_of(case).encode()) % FOLDS


def measure_pairs(cases, registry):
    pairs = []
    with patch.object(Sameness, "load", lambda: Sameness((), FEATURES, 0.0, ())):
        for suite, read in READERS.items():
            for folder in sorted((cases / suite).iterdir()):
                pairs += [(folder.name, *row) for row in read(folder, registry)]
    return pairs


def disguised(pairs):
    """Plant what the cases have too few of, such as intruders in the markup of the records."""
    for case, source, is_same, row in pairs:
        if not is_same and row["first"] and row["less_digits"] > 0.9 and row["own_parts"] > 1:
            markup = {
                name: 0.0 for name in row if name.endswith(MARKUP) and not name.startswith(SETTING)
            }
            yield case, "headers", False, row | markup
        if source == "pagers":  # They come from lone pages, but a pager is the same on every page.
            yield case, "constant pagers", is_same, row | {"own_constancy": 1.0}
        if is_same and source == "clean" and row["foreign_roles"] and row["own_constancy"] < 0.5:
            advert = {"more_constancy": 1 - row["own_constancy"], "less_constancy": 0.0}
            yield case, "adverts", False, row | advert | {"links": 1.0, "foreign_links": 1.0}


def fit(pairs):
    pairs = [*pairs, *disguised(pairs)]
    inputs = sorted({name for *_, row in pairs for name in row})
    table = np.array([[row.get(name, 0.0) for name in inputs] for *_, row in pairs])
    # No case outweighs the others just by being long.
    sizes = Counter(pair[:3] for pair in pairs)
    weights = np.array([STRESS.get(pair[1], 1) / sizes[pair[:3]] ** 0.5 for pair in pairs])
    booster = HistGradientBoostingClassifier(
        max_iter=100,
        learning_rate=0.16,
        max_depth=4,
        max_features=0.3,
        max_bins=63,
        min_samples_leaf=25,
        l2_regularization=3.0,
        monotonic_cst=[0 if name.startswith(SETTING) else -1 for name in inputs],
        early_stopping=False,
        random_state=0,
    ).fit(table, [pair[2] for pair in pairs], sample_weight=weights)
    trees = [nested(predictor.nodes) for (predictor,) in booster._predictors]
    return Sameness(inputs, FEATURES, round(booster._baseline_prediction.item(), 3), trees)


def nested(nodes, number=0):
    node = nodes[number]
    if node["is_leaf"]:
        return round(float(node["value"]), 3)
    branches = [nested(nodes, node[side]) for side in ("left", "right")]
    return [int(node["feature_idx"]), round(float(node["num_threshold"]), 5), *branches]


def cleaned(tree_file, registry):
    """Return the id of the type that each instance ends up in."""
    source = read_tree(tree_file)
    run_passes(Context([source], registry, inducer(registry)), None, "source")
    return {
        (instance.origin["page"], instance.origin["xpath"]): child.id
        for child in source.root.children
        for instance in child.instances
    }


def wild_results(folder, registry):
    truth = json.loads((folder / "truth.json").read_bytes())
    types = defaultdict(set)
    for (_, xpath), name in cleaned(folder / "tree.json", registry).items():
        types[name].add(xpath)
    yield truth["fault"], set(truth["records"]) in types.values()


def planted_results(folder, registry):
    from suites.clean import is_repaired

    for fault, groups in json.loads((folder / "truth.json").read_bytes()).items():
        type_of = cleaned(folder / f"{fault}.json", registry)
        found = [[type_of.get(tuple(address)) for address in group] for group in groups]
        yield fault, is_repaired(found, fault)


def induced_results(folder, registry):
    """Whether some set has exactly the true records, before the passes and after them."""
    if not (found := induced_tree(folder, registry)):
        return
    source, records = found
    holds = Counter(node for record in records for node in (record, *record.ancestors()))

    def is_found():
        sets = (kind.instances for kind in source.root.walk() if kind.kind is Kind.SET)
        counts = ([sum(holds[node] for node in i.nodes) for i in instances] for instances in sets)
        return [1] * len(records) in counts

    was_found = is_found()
    run_passes(Context([source], registry, inducer(registry)), None, "source")
    yield "before", was_found
    yield "repaired" if not was_found else "kept", is_found()
    yield "after", is_found()


SUITES = {"wild_trees": wild_results, "clean": planted_results, "wild": induced_results}


def cross_validate(cases, pairs, registry, suites, *, verbose):
    models = [fit([pair for pair in pairs if fold_of(pair[0]) != n]) for n in range(FOLDS)]
    right = defaultdict(list)
    for case, source, is_same, row in pairs:
        right[source, is_same].append((models[fold_of(case)].log_odds(row) > 0) == is_same)
    for (source, is_same), results in sorted(right.items()):
        kind = "one type" if is_same else "two types"
        print(f"pairs of {source}, {kind}: {fmean(results):.3f} of {len(results)}")
    for suite in suites:
        right.clear()
        for folder in sorted((cases / suite).iterdir()):
            with patch.object(Sameness, "load", return_value=models[fold_of(folder.name)]):
                for fault, is_right in SUITES[suite](folder, registry):
                    right[fault].append(is_right)
                    if verbose and not is_right:
                        print(f"  missed: {folder.name} ({fault})")
        figures = (
            f"{fault} {fmean(all_):.3f} of {len(all_)}" for fault, all_ in sorted(right.items())
        )
        print(f"{suite}: {', '.join(figures)}")


def save(model):
    head = {"inputs": model.inputs, "features": sorted(model.features), "bias": model.bias}
    trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in model.trees)
    WEIGHTS.write_text(f'{json.dumps(head)[:-1]}, "trees": [\n{trees}\n]}}\n')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("scorer", type=Path, help="the folder that holds the scorer's suites")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--suites", nargs="*", choices=SUITES, default=list(SUITES))
    parser.add_argument("--write", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    sys.path.append(str(args.scorer))
    gc.set_threshold(200_000)
    registry = load_plugins()
    if not args.cache.exists():
        args.cache.write_text(json.dumps(measure_pairs(args.cases, registry)))
    pairs = list(map(tuple, json.loads(args.cache.read_bytes())))
    if args.suites:
        cross_validate(args.cases, pairs, registry, args.suites, verbose=args.verbose)
    if args.write:
        save(fit(pairs))


if __name__ == "__main__":
    main()
