"""Fit the classifiers' shipped spreads, weights and limits.

    python benchmarks/fit_defaults.py CASES values
    python benchmarks/fit_defaults.py CASES subtrees

Each model is a logistic regression on "is this another type?", with weights that cannot be
negative. Every figure printed is cross-validated by site. --write stores the result.
"""

import argparse
import json
import random
from collections import defaultdict
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

import schemafilter_features
from schemafilter import Instance, ValueClassifier
from schemafilter.browser.boxes import add_boxes
from schemafilter.classify import fitted
from schemafilter.classify.distance import Comparer
from schemafilter.pages.load import PageSource, load_page
from schemafilter.schema.treefile import read_tree
from schemafilter_features.subtrees import VISUAL

FOLDS = 5
SAMPLE_SIZES = (2, 5, 10, 30, 100)


def regress(costs, other, *, usual=1.0, pull=0.003, offset=0.0, limit=None, keep=None):
    """Return weights, pulled toward ``usual``, and the limit.

    The limit lies where both answers are equally likely, or lets the share ``keep`` of members in.
    """
    share = np.where(other, 0.5 / other.sum(), 0.5 / (~other).sum())

    def loss(x):
        logit = costs @ x[:-1] + offset - x[-1]
        slope = share * (expit(logit) - other)
        value = share @ np.logaddexp(0, np.where(other, -logit, logit))
        away = x[:-1] - usual
        return value + pull * away @ away, [*(slope @ costs + 2 * pull * away), -slope.sum()]

    bounds = [(0.02, None)] * costs.shape[1] + [(limit, limit)]
    x = minimize(loss, np.ones(len(bounds)), jac=True, bounds=bounds).x
    return x[:-1], np.quantile(costs[~other] @ x[:-1], keep) if keep else x[-1]


def fit(title, rows, **options):
    """Fit rows of (site, costs by name, is another type), and print the held-out accuracy."""
    names = list({name: 0 for _, costs, _ in rows for name in costs})
    costs = np.array([[row[1].get(name, 0.0) for name in names] for row in rows])
    other = np.array([row[2] for row in rows])
    refused = np.zeros(len(rows), bool)
    for train, test in GroupKFold(FOLDS).split(costs, groups=[row[0] for row in rows]):
        weights, limit = regress(costs[train], other[train], **options)
        refused[test] = costs[test] @ weights > limit
    print(
        f"{title}: accepts {1 - refused[~other].mean():.3f} of the same type, "
        f"refuses {refused[other].mean():.3f} of others ({len(rows)} pairs)"
    )
    weights, limit = regress(costs, other, **options)
    named = dict(zip(names, weights.round(3).tolist(), strict=True))
    return named, round(float(limit), 3)


def read_tables(cases):
    """Yield each site's true columns."""
    for path in sorted(cases.glob("check/*/good.jsonl")):
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        keys = [key for key in rows[0] if not key.startswith("_")]
        yield path.parent.name, [[row.get(key) for row in rows] for key in keys]
    for path in sorted(cases.glob("lists/*/truth.json")):
        rows = [row for page in json.loads(path.read_bytes()).values() for row in page]
        yield path.parent.name, list(zip(*rows, strict=False))


def fit_values(cases, features, own):
    tables = {}
    for site, columns in read_tables(cases):
        filled = [[one for one in column if one and isinstance(one, str)] for column in columns]
        tables[site] = [column for column in filled if len(column) >= 10]
    used = []
    for feature in schemafilter_features.register_features():
        if feature.of == "value":
            columns = [column for table in tables.values() for column in table]
            variance = np.mean([np.var(list(map(feature.measure, one))) for one in columns])
            # A kind that hardly occurs in the data still gets room to vary.
            features[feature.name]["spread"] = spread = round(max(float(variance) ** 0.5, 0.05), 3)
            used.append(replace(feature, spread=spread, weight=1.0))
    own["value"].update(vocabulary=1.0, shapes=1.0)
    rows = list(value_rows(tables, used))
    weights, limit = fit("value against type", rows, usual=0.25, pull=0.2, keep=0.92)
    own["value"] = {"limit": limit, **{name: weights[name] for name in ("vocabulary", "shapes")}}
    for feature in used:
        features[feature.name]["weight"] = weights[feature.name]

    own["value_types"].update(vocabulary=1.0, shapes=1.0)
    used = [replace(feature, weight=weights[feature.name]) for feature in used]
    weights, limit = fit("type against type", list(type_rows(tables, used)), pull=0.001)
    scale = weights.pop("features")
    own["value_types"] = {k: round(v / scale, 3) for k, v in {"limit": limit, **weights}.items()}


def value_rows(tables, features):
    """Learn from a column's first values; judge its later ones, and those of other columns."""
    rng = random.Random(0)
    for site, columns in tables.items():
        for column in columns:
            for size in (size for size in SAMPLE_SIZES if size < len(column) - 4):
                classifier = ValueClassifier.learn(column[:size], features)
                for other in columns:
                    later = other[size:] or other
                    for text in rng.choices(later, k=12 if other is column else 3):
                        yield site, classifier.costs(text), other is not column


def type_rows(tables, features):
    """Compare the first values of each column with the last values of each."""
    for site, columns in tables.items():
        for size in (3, 5, 20):
            cuts = [(column, min(size, len(column) // 2)) for column in columns]
            firsts = [ValueClassifier.learn(column[:cut], features) for column, cut in cuts]
            lasts = [ValueClassifier.learn(column[-cut:], features) for column, cut in cuts]
            for i, first in enumerate(firsts):
                for j, last in enumerate(lasts):
                    costs = first.differences(last)
                    tokens = {name: costs.pop(name) for name in ("vocabulary", "shapes")}
                    yield site, {"features": sum(costs.values()), **tokens}, i != j


def read_groups(cases, visual):
    """Yield each site's pages, with pairs of groups of instances that are of two types."""
    for truth_file in sorted(cases.glob("clean/*/truth.json")):
        for fault, groups in json.loads(truth_file.read_bytes()).items():
            if fault in ("sound", "incorrect", "pager"):
                source = read_tree(truth_file.with_name(f"{fault}.json"))
                add_boxes(source.pages, visual)
                at = {
                    (one.origin["page"], one.origin["xpath"]): one
                    for child in source.root.children
                    for one in child.instances
                }
                found = [[at[tuple(address)] for address in group] for group in groups]
                yield truth_file.parent.name, fault, source.pages, found


def read_recipes(cases, visual):
    """Ingredients and steps teach how much the items of one plain list may differ."""
    for truth_file in sorted(cases.glob("recipes/*/truth.json")):
        truth = json.loads(truth_file.read_bytes())
        pages = [load_page(PageSource(name, truth_file.with_name(name))) for name in truth]
        add_boxes(pages, visual)
        groups = [
            [
                Instance(page, [node])
                for page in pages
                for node in page.order
                if node.tag in ("li", "p") and node.text in truth[page.name].get(field, ())
                if node.parent.text != node.text
            ]
            for field in ("ingredients", "steps")
        ]
        if min(map(len, groups)) >= 4:
            yield truth_file.parent.name, "sound", pages, groups


def subtree_rows(trees, features):
    """Pairs within a true type, and pairs across two."""
    rng = random.Random(0)
    for site, fault, pages, (main, rest) in trees:
        comparer = Comparer(features, pages)
        # How intruders relate to each other is open, so they make no pairs among themselves.
        draws = [(main, main, 40), (main, rest, 40 if fault == "incorrect" else 10)]
        for ours, theirs, count in draws + [(rest, rest, 30)] * (fault == "sound"):
            for _ in range(count):
                a, b = rng.choice(ours), rng.choice(theirs)
                if a is not b:
                    costs = comparer.costs(comparer.semantic_tree(a), comparer.semantic_tree(b))
                    if ours is not theirs and rng.random() < 0.5:
                        costs["place"] = 0.0  # In an induced tree, intruders stand in the list.
                    yield site, costs, ours is not theirs


def part_rows(trees, features):
    """Pairs of the parts of records, labelled by a rule: a part's tags and roles say what it is.

    Without them, nearly all negative pairs would lie far apart on the page.
    """
    rng = random.Random(0)
    for site, fault, pages, (records, _) in trees:
        parts = defaultdict(list)
        for record in records if fault == "incorrect" else ():
            stack = [(record.nodes[0], ())]
            while stack:
                parent, above = stack.pop()
                for node in parent.children:
                    if node.roles and node.text:
                        parts[above, node.tag, node.roles].append(record.child(node))
                    stack.append((node, (above, node.tag, node.roles)))
        keys = [key for key, found in parts.items() if len(found) == len(records)]
        siblings = [(a, b) for a, b in permutations(keys, 2) if a[0] == b[0] and not a[2] & b[2]]
        comparer = Comparer(features, pages)
        for ours, theirs in rng.choices(siblings, k=30) if siblings else ():
            a, b, c = map(
                comparer.semantic_tree, [*rng.sample(parts[ours], 2), rng.choice(parts[theirs])]
            )
            yield site, comparer.costs(a, b), False
            yield site, comparer.costs(a, c), True


def fit_subtrees(cases, features, own, visual):
    trees = [*read_groups(cases, visual), *read_recipes(cases, visual)]
    used = []
    for feature in schemafilter_features.register_features():
        if feature.of == "subtree":
            columns = [[feature.measure(one) for one in groups[0]] for *_, groups in trees]
            columns = [[number for number in one if number is not None] for one in columns]
            if variances := [np.var(column) for column in columns if column]:
                spread = round(max(float(np.mean(variances)) ** 0.5, 0.05), 3)
                features[feature.name]["spread"] = spread
                used.append(replace(feature, spread=spread, weight=1.0))
        else:
            used.append(feature)
    terms = own["subtree"].keys() - {"limit"}
    own["subtree"].update(dict.fromkeys(terms, 1.0))
    rows = [*subtree_rows(trees, used), *part_rows(trees, used)]
    # Boxes are optional, so the other weights must stand without them.
    blind = [(site, without(costs, VISUAL), other) for site, costs, other in rows]
    weights, limit = fit("subtree against subtree", blind, usual=0.7, pull=0.003)
    own["subtree"].update({name: weights[name] for name in terms}, limit=limit)
    if seen := [name for name in VISUAL if any(name in costs for _, costs, _ in rows)]:
        others = [sum(weights[k] * v for k, v in costs.items()) for _, costs, _ in blind]
        boxes = np.array([[costs.get(name, 0.0) for name in seen] for _, costs, _ in rows])
        other = np.array([row[2] for row in rows])
        found, _ = regress(boxes, other, usual=0.1, offset=np.array(others), limit=limit)
        weights.update(zip(seen, found.round(3).tolist(), strict=True))
    for name in weights.keys() - terms:
        features[name]["weight"] = weights[name]


def without(costs, names):
    return {name: cost for name, cost in costs.items() if name not in names}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("part", choices=["values", "subtrees"])
    parser.add_argument("--visual", choices=["on", "off"], default="on")
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    features = json.loads(schemafilter_features.FITTED.read_bytes())
    if args.part == "values":
        fit_values(args.cases, features, fitted.FITTED)
    else:
        fit_subtrees(args.cases, features, fitted.FITTED, args.visual)
    own_file = Path(fitted.__file__).with_suffix(".json")
    for path, numbers in ((schemafilter_features.FITTED, features), (own_file, fitted.FITTED)):
        lines = ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in numbers.items())
        print(lines)
        if args.write:
            path.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
