"""Fits the weights by which `--fields` rates a candidate for a name.

    python benchmarks/fit_asked.py                  # from benchmarks/tables/asked.csv.gz
    python benchmarks/fit_asked.py SCORER CASES     # rebuild that table from the pages first

All the candidates of a record compete with each other and with null, in one softmax. Several may be
right, since a page says a price in many places, and scikit-learn has no such loss. The table keeps
the likeliest wrong candidates of each question, found in a few rounds of fitting.
"""

import logging
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from asked_cases import ABSENT, cases_in, examples_for, labels_for, stated_truth
from fitting import KEYS, read_table, write_table, write_weights
from scipy import sparse
from scipy.optimize import minimize

from schemafilter import InputError, Term, Vocabulary, learn, load_plugins
from schemafilter.classify.decisions import Scorer
from schemafilter.learning.asked.evidence import weigh
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence
from schemafilter.learning.asked.scoring import DECISION
from schemafilter.wrapper.apply.selecting import Scope

MOST_PAGES = 4
MOST_RECORDS = 6
KEPT_WRONG, KEPT_RIGHT, ROUNDS = 20, 5, 2
SHARED_PENALTY = 0.5
FORM_PENALTY = 0.8
"""A form's own weights are held closer to zero, so that what can be shared is."""
WORTH = {"whole": 1.0, "no vocabulary": 0.5, "shown only": 0.5, "absent": 0.3, "examples": 0.2}

FOR = re.compile(
    r"(?:exact |own )?(?:label|header|property|key)|class.*|heading|spelt as asked|best name"
    r"|named somewhere|property above|of its kind|sources that agree|first so named|words .*|h1"
    r"|like the examples|.* the title|(?:equals|is) the heading|beside a higher price"
    r"|a field of the template|said by a heading"
)
AGAINST = re.compile(
    r"unlike .*|another .*|not of its kind|unnamed|struck|furniture|disabled|is the label"
    r"|a rival .*|of another thing|never varies|missing elsewhere|same elsewhere|has a label|hidden"
    r"|apart from .*|rival values|cut off|has a stray date|odd start|earlier prices"
    r"|beside a lower price|several .*|has separators|is the site's name|unseen in a list"
    r"|list for a singular name|has a stray code|a piece of an amount"
    r"|adds to a heading|in a card|label runs on|has the site's name|no currency|fixed words"
)
"""Features whose direction is known. Few sites could otherwise turn one around by chance."""

PRIOR = {
    "own label": 2.5, "exact label": 1.5, "header": 2.5, "exact header": 1.5, "class": 2.0,
    "property": 2.0, "exact property": 1.0, "heading": 1.5, "of its kind": 1.5, "struck": -3.0,
    "words in the value": 1.0, "another form": -2.0, "unlike label": -2.0, "unlike header": -2.0,
    "unlike class": -2.0, "unlike key": -2.0, "is the label": -3.0, "disabled": -2.0,
    "like the examples": 4.0,
    "furniture": -2.0, "unlike its form": -3.0, "equals the heading": 1.0,
    "has a stray date": -1.0, "any": -3.0,
    "of another thing": -3.0, "list for a singular name": -3.0, "odd start": -2.0,
    "has separators": -1.5, "a piece of an amount": -3.0, "in a card": -2.0,
    "fixed words": -2.0, "never varies": -2.0, "has the site's name": -2.0,
    "is the site's name": -2.0, "several amounts": -2.0, "no currency": -1.5, "label runs on": -1.5,
}  # fmt: skip
"""Where the shared weights are drawn to, in place of zero. It decides what few sites show."""
LEANING = 0.5
"""The same for the other features whose direction is known."""


@dataclass
class Question:
    """One name on one record."""

    site: str
    domain: str
    case: str
    name: str
    form: str
    variant: str
    is_null: bool
    labels: list
    rows: list
    values: list


def list_wrapper(case, pages, registry):
    return learn(pages, records="list", visual="off", registry=registry)


def questions_of(case, registry, cases):
    from suites.named import judge

    logging.disable(logging.WARNING)
    pages = case.pages(MOST_PAGES)
    if case.is_list:
        try:
            found = list_wrapper(case, pages, registry).read(pages[0]).found
        except InputError:
            return
        some = found[:: len(found) // MOST_RECORDS + 1]
        scopes = [Scope(pages[0], one.nodes, one.match.hits) for one in some]
        truths = [case.truth[""]] * len(scopes)
    else:
        scopes = [Scope(page) for page in pages]
        truths = [stated_truth(case, one) | case.truth[one.path.name] for one in pages]
    records = list(map(RecordEvidence, scopes))
    vocabularies = list(registry.vocabularies.values())

    def ask(name, variant, known, records):
        asked = AskedName("wanted" if variant == "examples" else name, known, registry.kinds)
        for weighed, truth in zip(weigh(asked, records), truths, strict=False):
            if variant != "absent" and name not in truth:
                continue
            true, kind = truth.get(name, []), case.kinds.get(name, "text")
            labels = labels_for(kind, true, weighed, asked.form, judge)
            yield Question(
                case.site, case.domain, case.name, name, asked.form, variant, not true,
                labels, weighed.features, [one.value[:300] for one in weighed.candidates],
            )  # fmt: skip

    names = dict.fromkeys(name for truth in truths for name in truth)
    for name in names:
        yield from ask(name, "whole", vocabularies, records)
        if name in case.kinds and name not in ("availability", "url"):
            yield from ask(name, "no vocabulary", [], records[: 9 if case.is_list else 2])
        if name in case.kinds and (examples := examples_for(name, case, cases)):
            known = [Vocabulary("reference", [Term("wanted", examples=examples)])]
            yield from ask(name, "examples", known, records[: 3 if case.is_list else 1])
    for name in ABSENT[case.domain][len(case.name) % 2 :: 2]:
        yield from ask(name, "absent", vocabularies, records[: 3 if case.is_list else 1])
    if case.domain in ("product", "article"):
        records[0].stated = [one for one in records[0].stated if one.source not in EMBEDDED]
        for name in names:
            yield from ask(name, "shown only", vocabularies, records[:1])


EMBEDDED = ("linked", "meta", "script")


def packed(question):
    """Put the rows into a matrix, which takes a tenth of the memory."""
    names = sorted({name for row in question.rows for name in row})
    places = {name: at for at, name in enumerate(names)}
    matrix = np.zeros((len(question.rows), len(names)), dtype=np.float32)
    for at, row in enumerate(question.rows):
        matrix[at, [places[name] for name in row]] = list(row.values())
    return replace(question, rows=(names, sparse.csr_matrix(matrix)))


class Table:
    """All the candidates of some questions, with a column for each weight."""

    def __init__(self, questions):
        self.questions = questions = [one for one in questions if one.labels]
        shared = sorted({name for one in questions for name in one.rows[0]})
        forms = sorted({one.form for one in questions})
        self.names = shared + [f"{form}: {name}" for form in forms for name in shared]
        places = {name: at for at, name in enumerate(shared)}
        blocks = []
        for one in questions:
            names, matrix = one.rows
            columns = np.array([places[name] for name in names], dtype=np.int32)[matrix.indices]
            shape = matrix.shape[0], len(shared)
            blocks.append(sparse.csr_matrix((matrix.data, columns, matrix.indptr), shape))
        self.width = len(shared)
        sizes = [len(one.labels) for one in questions]
        self.owner = np.repeat(np.arange(len(questions)), sizes)
        form = np.array([forms.index(one.form) + 1 for one in questions])[self.owner]
        plain = sparse.vstack(blocks, format="csr")
        columns = plain.indices + np.repeat(form, np.diff(plain.indptr)) * self.width
        shape = plain.shape[0], len(self.names)
        self.matrix = sparse.csr_matrix((plain.data.astype(float), columns, plain.indptr), shape)
        self.labels = np.concatenate([one.labels for one in questions]).astype(float)

    def scores(self, weights):
        """Each form's weights are the shared ones plus its own."""
        by_form = weights.reshape(-1, self.width)
        return self.matrix @ (by_form + by_form[0]).ravel()

    def weights_of(self, scorer):
        return np.array([scorer.weights.get(name, 0.0) for name in self.names])


def fit(table, is_seen=lambda question: True, start=None):
    """Make the right candidates, taken together, as likely as can be; or null, if there is none."""
    questions, owner, count = table.questions, table.owner, len(table.questions)
    is_null = np.array([one.is_null for one in questions])
    keys = [(one.site, one.name, one.variant) for one in questions]
    sizes = {key: keys.count(key) for key in set(keys)}
    worth = np.array([WORTH[one.variant] * is_seen(one) for one in questions])
    worth = worth / [sizes[key] ** 0.75 for key in keys]
    worth *= is_null | (np.bincount(owner, table.labels, count) > 0)
    penalty = np.where(np.arange(len(table.names)) < table.width, SHARED_PENALTY, FORM_PENALTY)
    penalty = penalty * [0.1 if name.endswith("any") else 1 for name in table.names]
    signs = [bool(FOR.fullmatch(one)) - bool(AGAINST.fullmatch(one)) for one in table.names]
    signs = np.array(signs[: table.width])
    prior = np.array([PRIOR.get(name, 0.0) for name in table.names])
    prior[: table.width] += LEANING * signs * (prior[: table.width] == 0)
    turned = table.matrix.T.tocsr()

    def loss(weights):
        odds = np.exp(table.scores(weights).clip(-40, 40))
        total = 1 + np.bincount(owner, odds, count)
        right = np.bincount(owner, odds * table.labels, count) + (is_null | (worth == 0))
        slope = worth[owner] * odds * (1 / total[owner] - table.labels / right[owner])
        gradient = (turned @ slope).reshape(-1, table.width)
        gradient[0] = gradient.sum(axis=0)
        by_form = weights.reshape(-1, table.width)
        wrong_way = np.minimum(0, signs * (by_form[1:] + by_form[0]))
        gradient[1:] += 10 * wrong_way * signs
        gradient[0] += 10 * (wrong_way * signs).sum(axis=0)
        value = (
            worth @ np.log(total / right)
            + penalty @ (weights - prior) ** 2 / 2
            + 5 * (wrong_way**2).sum()
        )
        return value, gradient.ravel() + penalty * (weights - prior)

    start = prior if start is None else table.weights_of(start)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 250}).x
    pairs = zip(table.names, map(float, found), strict=True)
    return Scorer({name: weight for name, weight in pairs if abs(weight) >= 0.005})


def table_rows(questions, scorer):
    """Yield the rows to keep. Each round adds those that the last round's weights would pick."""
    table = Table([one for one in questions if one.is_null or any(one.labels)])
    starts = np.cumsum([0] + [len(one.labels) for one in table.questions])
    kept = [set() for _ in table.questions]
    for _ in range(ROUNDS):
        scores, some = table.scores(table.weights_of(scorer)), []
        for one, start, own in zip(table.questions, starts, kept, strict=False):
            order = np.argsort(-scores[start : start + len(one.labels)], kind="stable")
            own.update([at for at in order if one.labels[at] >= 0.9][:KEPT_RIGHT])
            own.update([at for at in order if 0 < one.labels[at] < 0.9][:KEPT_RIGHT])
            own.update([at for at in order if not one.labels[at]][:KEPT_WRONG])
            rows = one.rows[0], one.rows[1][sorted(own)]
            some.append(replace(one, labels=[one.labels[at] for at in sorted(own)], rows=rows))
        scorer = fit(Table(some))
    for number, one in enumerate(some):
        case = [number, one.domain, one.name, one.form, one.variant, "null" * one.is_null]
        names, matrix = one.rows
        for at in range(len(one.labels)):
            cells = zip(matrix[at].indices, matrix[at].data, strict=True)
            row = {names[column]: round(float(cell), 2) for column, cell in cells}
            keys = one.site, "/".join(map(str, case)), round(float(one.labels[at]), 2)
            yield dict(zip(KEYS, keys, strict=True)) | row


def shipped_table():
    cases = {}
    for row in read_table(DECISION):
        cases.setdefault((row.pop("site"), row.pop("case")), []).append(row)
    questions = []
    for (site, case), rows in cases.items():
        _, domain, name, form, variant, null = case.split("/")
        labels = [row.pop("label") for row in rows]
        question = Question(site, domain, case, name, form, variant, bool(null), labels, rows, [])
        questions.append(packed(question))
    return Table(questions)


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.path.append(sys.argv[1])
        plugins, all_cases = load_plugins(), list(cases_in(Path(sys.argv[2])))
        asked = [
            packed(one) for case in all_cases for one in questions_of(case, plugins, all_cases)
        ]
        write_table(DECISION, list(table_rows(asked, Scorer.load(DECISION))))
    write_weights(DECISION, fit(shipped_table()))
