"""Fit the value classifier's spreads, weights and limits.

    python benchmarks/fit_defaults.py CASES

Each model is a logistic regression on "is this another type?", with weights that cannot be
negative. Every figure printed is cross-validated by site. --write stores the result.
"""

import argparse
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

import schemafilter_features
from schemafilter import ValueClassifier
from schemafilter.classify import fitted

FOLDS = 5
SAMPLE_SIZES = (2, 5, 10, 30, 100)


def regress(costs, other, *, usual=1.0, pull=0.003, keep=None):
    """Return weights, pulled toward ``usual``, and the limit.

    The limit lies where both answers are equally likely, or lets the share ``keep`` of members in.
    """
    share = np.where(other, 0.5 / other.sum(), 0.5 / (~other).sum())

    def loss(x):
        logit = costs @ x[:-1] - x[-1]
        slope = share * (expit(logit) - other)
        value = share @ np.logaddexp(0, np.where(other, -logit, logit))
        away = x[:-1] - usual
        return value + pull * away @ away, [*(slope @ costs + 2 * pull * away), -slope.sum()]

    bounds = [(0.02, None)] * costs.shape[1] + [(None, None)]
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
        filled = [[cell for cell in column if cell and isinstance(cell, str)] for column in columns]
        tables[site] = [column for column in filled if len(column) >= 10]
    used = []
    for feature in schemafilter_features.register_features():
        if feature.of == "value":
            columns = [column for table in tables.values() for column in table]
            variance = np.mean([np.var(list(map(feature.measure, column))) for column in columns])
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    features = json.loads(schemafilter_features.FITTED.read_bytes())
    fit_values(args.cases, features, fitted.FITTED)
    own_file = Path(fitted.__file__).with_suffix(".json")
    for path, numbers in ((schemafilter_features.FITTED, features), (own_file, fitted.FITTED)):
        lines = ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in numbers.items())
        print(lines)
        if args.write:
            path.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
