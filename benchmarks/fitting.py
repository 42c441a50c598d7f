"""Fits a decision's weights with scikit-learn, and cross-validates them by site.

A table has one row for each candidate: its `site`, the `case` in which it competes, its `label`
(how right it is, from 0 to 1) and its features. Tables hold no page text, and are kept in
benchmarks/tables/, so that anyone can refit.
"""

import csv
import gzip
import hashlib
import io
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from schemafilter.classify.decisions import WEIGHTS, Scorer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

TABLES = Path(__file__).with_name("tables")
KEYS = ("site", "case", "label")
FOLDS = 10
CLEAR_LEAD = 0.1
"""Candidates whose labels are closer than this teach nothing about which is better."""
ASIDE = "*"
"""Ends the name of a site that is set aside."""


def is_set_aside(case):
    """A third of the sites, by their names without the source that a case's name opens with."""
    site = re.sub("^(?:index|court|article|product|recipe|swde)-", "", case)
    return int(hashlib.sha256(site.encode()).hexdigest(), 16) % 3 == 0


def write_table(decision, rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, [*KEYS, *features_in(rows)], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: v if isinstance(v, str) else f"{v:.4g}" for k, v in row.items()})
    TABLES.mkdir(exist_ok=True)
    (TABLES / f"{decision}.csv.gz").write_bytes(gzip.compress(text.getvalue().encode(), mtime=0))


def read_table(decision):
    with gzip.open(TABLES / f"{decision}.csv.gz", "rt", encoding="utf-8") as file:
        return [
            {key: cell if key in KEYS[:2] else float(cell) for key, cell in row.items() if cell}
            for row in csv.DictReader(file)
        ]


def write_weights(decision, scorer, folder=WEIGHTS):
    data = {
        "bias": round(scorer.bias, 3),
        "weights": {name: round(weight, 3) for name, weight in scorer.weights.items()},
        "means": {name: round(mean, 3) for name, mean in scorer.means.items()},
    }
    (folder / f"{decision}.json").write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


def features_in(rows):
    return sorted({name for row in rows for name in row} - set(KEYS))


def cases_in(rows):
    cases = defaultdict(list)
    for row in rows:
        cases[row["site"], row["case"]].append(row)
    return list(cases.values())


def fit_judge(rows, strength=1.0, names=None, signs=None):
    """Fit a yes-or-no decision. Every site counts alike, however many rows it has.

    ``signs`` has 1 or -1 for features whose direction is known. Those that the sites turn around
    are left out one by one, the worst first.
    """
    names = names or features_in(rows)
    matrix, means, spreads = _standardised(rows, names)
    sizes = Counter(row["site"] for row in rows)
    model = LogisticRegression(C=strength, max_iter=1000).fit(
        matrix,
        [row["label"] >= 0.5 for row in rows],
        sample_weight=[1 / sizes[row["site"]] for row in rows],
    )
    weights = model.coef_[0] / spreads
    agreement = model.coef_[0] * [(signs or {}).get(name, 0) for name in names]
    if agreement.min() < 0:
        worst = names[agreement.argmin()]
        return fit_judge(rows, strength, [name for name in names if name != worst], signs)
    return _scorer(names, weights, means, model.intercept_[0])


def signs_of(speak_for, speak_against):
    return dict.fromkeys(speak_for.split(), 1) | dict.fromkeys(speak_against.split(), -1)


def fit_ranker(rows, strength=1.0, names=None):
    """Fit a choice of one among several, on the differences between the best and each other one.

    The first round weighs all rivals alike. Later ones weigh each by how likely it is to be
    picked, so that the many hopeless candidates do not drown the one that matters.
    """
    names = names or features_in(rows)
    matrix, means, spreads = _standardised(rows, names)
    cases = cases_in([{**row, "at": at} for at, row in enumerate(rows)])
    sizes = Counter(case[0]["site"] for case in cases)
    weights = np.zeros(len(names))
    for _ in range(4):
        scores, differences, shares = matrix @ weights, [], []
        for case in cases:
            top = max(row["label"] for row in case)
            good = [row["at"] for row in case if row["label"] > top - CLEAR_LEAD]
            rivals = [row["at"] for row in case if row["label"] <= top - CLEAR_LEAD]
            if rivals:
                best = max(good, key=lambda at: (scores[at], rows[at]["label"]))
                threat = np.exp((scores[rivals] - scores[rivals].max()) / 2)
                loss = np.array([top - rows[at]["label"] for at in rivals])
                differences.append(matrix[best] - matrix[rivals])
                shares.append(loss * threat / threat.sum() / sizes[case[0]["site"]])
        ahead, share = np.vstack(differences), np.concatenate(shares)
        model = LogisticRegression(C=strength, fit_intercept=False, max_iter=1000).fit(
            np.vstack([ahead, -ahead]),
            [True] * len(ahead) + [False] * len(ahead),
            sample_weight=np.tile(share, 2),
        )
        weights = model.coef_[0] if not weights.any() else (weights + model.coef_[0]) / 2
    return _scorer(names, weights / spreads, means, 0.0)


def held_out(rows, fit):
    """Yield each case's rows with a scorer that ``fit`` made without the case's site."""
    sites = [row["site"] for row in rows]
    for seen, unseen in GroupKFold(min(FOLDS, len(set(sites)))).split(sites, groups=sites):
        scorer = fit([rows[at] for at in seen])
        for case in cases_in([rows[at] for at in unseen]):
            yield case, scorer


def _standardised(rows, names):
    """A missing feature stands at its mean, as it does when a scorer is used."""
    matrix = np.array([[row.get(name, np.nan) for name in names] for row in rows], dtype=float)
    known = np.ma.masked_invalid(matrix)
    means, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
    spreads = np.maximum(spreads, 0.2)  # A feature that hardly varied must not get a huge weight.
    return np.nan_to_num((matrix - means) / spreads), means, spreads


def _scorer(names, weights, means, bias):
    return Scorer(
        dict(zip(names, map(float, weights), strict=True)),
        dict(zip(names, map(float, means), strict=True)),
        float(bias),
    )
