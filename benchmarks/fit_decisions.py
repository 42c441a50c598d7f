"""Fits the decisions from the tables in benchmarks/tables/, and writes their weights.

    python benchmarks/fit_decisions.py [--without-aside] [DECISION...]

It prints each figure in sample, and cross-validated by site. Only the second tells how a decision
does on new sites. Figures are for the real sites, as they were saved. With --without-aside the
weights never see the third of the sites that is set aside, which can then be scored as new.
"""

import sys
from dataclasses import replace
from functools import partial
from math import log
from statistics import fmean

from fitting import (
    ASIDE,
    CLEAR_LEAD,
    cases_in,
    fit_judge,
    fit_ranker,
    held_out,
    read_table,
    signs_of,
    write_weights,
)
from scipy.optimize import minimize_scalar

from schemafilter.learning.fields.selection import PAGE_FIELDS

SHAPE = """share_of_the_text text_outside_lists fields_outside_lists heading_of_its_own plain_lines
records_in_all_sections in_main_part called_results before_a_pager share_of_the_page distinct_links
table_rows loose_text field_count with_the_heading with_images with_headings fills_sections
on_the_topic statistical_similarity""".split()
"""With one row a case, these few features cross-validate better than all of them."""
FOR_A_LIST = signs_of(
    """share_of_the_text records_in_all_sections in_main_part called_results before_a_pager
    share_of_the_page distinct_links field_count statistical_similarity""",
    "text_outside_lists fields_outside_lists heading_of_its_own plain_lines loose_text",
)
FOR_A_TITLE = signs_of(
    """filled varies comes_first first_that_varies in_main_part in_h1 heading_rank in_link in_bold
    in_the_highest_heading called_title has_itemprop spelled_in_its_link font_size font_weight
    text_visible""",
    """never_varies often_repeats comes_late under_a_higher_heading in_control in_paragraph
    too_long_for_a_title ends_a_sentence like_an_address struck_through""",
)
FITS = {
    "region": partial(fit_ranker, strength=0.3),
    "shape": partial(fit_judge, strength=2.0, names=SHAPE, signs=FOR_A_LIST),
    "lone_shape": partial(fit_judge, strength=0.5, names=SHAPE),
    "title": partial(fit_judge, strength=1.0, signs=FOR_A_TITLE),
    "page_title": partial(fit_judge, strength=3.0, signs=FOR_A_TITLE),
    "field": partial(fit_judge, strength=2.0),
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


def fit(decision, without_aside):
    rows = [one for one in read_table(decision) if not (without_aside and ASIDE in one["site"])]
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
    for name in [one for one in sys.argv[1:] if one != "--without-aside"] or FITS:
        fit(name, "--without-aside" in sys.argv)
