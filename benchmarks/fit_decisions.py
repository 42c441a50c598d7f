"""Fits the decisions from the tables in benchmarks/tables/, and writes their weights.

    python benchmarks/fit_decisions.py [DECISION...]

It prints each figure in sample, and cross-validated by site. Only the second tells how a decision
does on new sites. Figures are for the real sites, as they were saved.
"""

import sys
from dataclasses import replace
from functools import partial
from math import log
from statistics import fmean

from fitting import CLEAR_LEAD, cases_in, fit_judge, fit_ranker, held_out, read_table, write_weights
from scipy.optimize import minimize_scalar

from schemafilter.learning.fields.selection import PAGE_FIELDS

SHAPE = """share_of_the_text text_outside_lists fields_outside_lists heading_of_its_own plain_lines
records_in_all_sections in_main_part called_results before_a_pager share_of_the_page distinct_links
table_rows loose_text field_count""".split()
LONE_SHAPE = """with_the_heading with_images with_headings fills_sections on_the_topic
statistical_similarity""".split()
"""With one row a case, these few features cross-validate better than all of them."""
FITS = {
    "region": partial(fit_ranker, strength=0.3),
    "shape": partial(fit_judge, strength=2.0, names=SHAPE),
    "lone_shape": partial(fit_judge, strength=2.0, names=SHAPE + LONE_SHAPE),
    "title": partial(fit_judge, strength=1.0),
    "page_title": partial(fit_judge, strength=3.0),
    "field": partial(fit_judge, strength=3.0),
}
"""How each is fitted. The strengths are those that cross-validation preferred."""


def figure(decision, case, scorer):
    """The share that is right: of yes-or-no answers, of wanted fields, or of the best's records."""
    if decision.endswith("shape"):
        return (scorer.judge(None, case[0]).probability >= 0.5) == case[0]["label"]
    labels = [one.candidate["label"] for one in scorer.rank(case, case)]
    if decision == "field":
        wanted = [at < PAGE_FIELDS for at, label in enumerate(labels) if label >= 0.5]
        return fmean(wanted or [1])
    return labels[0]


def surprise(case, scorer):
    """Minus the logarithm of the probability that the scorer gives to the right answer."""
    if len(case) == 1:
        yes = scorer.judge(None, case[0]).probability
        return -log(1e-4 + (yes if case[0]["label"] else 1 - yes))
    top = max(row["label"] for row in case)
    rated = scorer.rank(case, case)
    return -log(
        1e-4 + sum(r.probability for r in rated if r.candidate["label"] > top - 2 * CLEAR_LEAD)
    )


def scaled(scorer, factor):
    weights = {name: weight * factor for name, weight in scorer.weights.items()}
    return replace(scorer, weights=weights, bias=scorer.bias * factor)


def calibrated(scorer, unseen):
    """Scale the weights so that the probabilities hold on sites that were left out of the fit."""
    real = [(case, one) for case, one in unseen if not case[0]["case"].startswith("small")]
    best = minimize_scalar(
        lambda factor: fmean(surprise(case, scaled(one, factor)) for case, one in real),
        bounds=(0.3, 3),
        options={"xatol": 0.02},
    )
    return scaled(scorer, best.x)


def fit(decision):
    rows = read_table(decision)
    scorer, unseen = FITS[decision](rows), list(held_out(rows, FITS[decision]))
    seen = [(case, scorer) for case in cases_in(rows)]
    for kind in sorted({row["case"] for row in rows if row["case"].startswith("real")}):
        figures = [
            [figure(decision, case, one) for case, one in pairs if case[0]["case"] == kind]
            for pairs in (seen, unseen)
        ]
        print(
            f"{decision}, {len(figures[0])} {kind}: in sample {fmean(figures[0]):.3f},"
            f" cross-validated {fmean(figures[1]):.3f}"
        )
    is_announced = decision in ("region", "shape", "lone_shape")
    write_weights(decision, calibrated(scorer, unseen) if is_announced else scorer)


if __name__ == "__main__":
    for name in sys.argv[1:] or FITS:
        fit(name)
