"""Fit the weights of the matcher of fields, and cross-validate them.

    python benchmarks/fit_matches.py CASES SCORER --cache DIR

Sites come from two places. Those of `wild`, `singles` and `details` are learned, so they have the
names and the minor fields that learning gives; their records are kept in DIR. The true tables of
`wild` and `sync` stand for files whose fields have no names. Sites of one subject are drawn into
groups for the question "several sites". For "one site", a site's records are cut in two, and the
first half is reduced to what a wrapper keeps of it.

A fold leaves out a whole subject, so the figures are those of a domain that was never seen.
"""

import argparse
import json
import logging
import re
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from string import ascii_lowercase
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import schemafilter
from schemafilter.classify import matching
from schemafilter.classify.field_pairs import forbidden_pairs, owners_of, pair_features
from schemafilter.classify.field_profile import name_words
from schemafilter.schema.steps import plain_text
from schemafilter.syncing.joining import plan_table
from schemafilter.syncing.sites import Site
from schemafilter.syncing.spool import Spool
from schemafilter.syncing.trees import SAMPLE

HOLDS = 0.6
"""A field stands for a true attribute from this F1 on."""
GROUPS = 18
"""Of each subject and origin."""
SHRINKAGE, UNITS = 1.5e-4, 6
NON_MATCHES = 100
"""Of each group, about this many pairs that are no match are fitted on."""
UNKNOWN_MATCHES = 0.5
"""Log-odds for the matches among minor fields, which the truth lacks and the fit takes for none."""
LARGEST_PAGE = 250_000
"""Bytes. Larger pages of `wild` take long to learn, and teach the matcher nothing more."""
AGAINST = """other_vocabulary kind_clash size_gap spread_gap digits_gap variety_gap other_names
    other_labels other_targets spoken_for other_terms other_forms place_gap crowd
    fill_gap""".split()
EITHER = ["both_links", "both_short", "both_long", "few_values"]
"""Every other feature can only speak for a pair, which keeps the fit sane in other domains."""
OF_ORDER = ["both_lead", "both_titles", "first_of_their_sort", "place_gap"]
"""Within one site, a change of order is just what is looked for, so the order is no evidence."""


class Labelled(NamedTuple):
    """A site, with the true attribute of each field that has one."""

    subject: str
    fields: list
    attributes: dict


class Group(NamedTuple):
    subject: str
    features: dict
    owners: np.ndarray
    forbidden: np.ndarray
    pairs: tuple
    labels: np.ndarray


def read(path):
    return json.loads(path.read_bytes())


def fields_of(name, records, labels, registry):
    """The fields as sync hands them to a matcher."""
    seen = []
    registry.matchers["spy"] = schemafilter.Matcher("spy", lambda fields: seen.extend(fields) or [])
    sites = [
        Site(name, Spool(records), SimpleNamespace(labels=labels)),
        Site("", Spool([{"a": "b"}])),
    ]
    plan_table(sites, [], [], registry, None, {"matcher": "spy", "rounds": 0})
    return [field for field in seen if field.source]


def true_columns(case):
    truth = read(case / "truth.json")
    if "columns" in truth:
        names = ["title" if name == "name" else name for name in truth["columns"]]
        return dict(zip(names, zip(*truth["rows"], strict=True), strict=True))
    return {
        name: [page.get(name) for page in truth.values()] for name in next(iter(truth.values()))
    }


def learned(case, cache, registry):
    from suites.compare import f1, squash

    if not (file := cache / f"{case.name}.json").exists():
        records = "page" if case.parent.name == "details" else "list"
        try:
            found = schemafilter.extract(case, visual="off", records=records, registry=registry)
        except schemafilter.SchemafilterError:
            return None
        file.write_text(json.dumps({"records": found, "labels": found.wrappers[0].labels}))
    fields = fields_of(case.name, **read(file), registry=registry)

    def ends(cells):
        """Without their starts, which may be a label or the host of a link."""
        return {squash(plain_text(cell))[-30:] for cell in cells} - {""}

    attributes = {}
    for attribute, cells in true_columns(case).items():
        wanted = ends(cells)
        for field in fields:
            given = ends(field.values)
            # Sync samples a long list, so the field may have fewer values than the truth.
            if f1(len(wanted & given), len(given), min(len(wanted), SAMPLE)) >= HOLDS:
                attributes.setdefault(field.name, attribute)
    return Labelled(case.name.split("-")[0], fields, attributes) if attributes else None


def true_table(subject, name, columns, registry):
    """The truth lists its columns in one order, which pages do not. Many do open with a title."""
    pick, order = Random(name), list(columns)
    fixed = pick.random() < 0.6
    order[fixed:] = pick.sample(order[fixed:], len(order) - fixed)
    names = {f"f{number}": attribute for number, attribute in enumerate(order)}
    rows = zip(*map(columns.get, order), strict=True)
    records = [dict(zip(names, row, strict=True)) for row in rows]
    return Labelled(f"{subject} tables", fields_of(name, records, {}, registry), names)


def sites_in(cases, cache, registry):
    for case in sorted([*cases.glob("singles/court-*"), *cases.glob("details/*")]):
        yield learned(case, cache, registry)
    for case in sorted(cases.glob("wild/*")):
        if len(read(case / "truth.json")["rows"]) > 3:
            yield true_table(case.name.split("-")[0], case.name, true_columns(case), registry)
            if (case / "1.html").stat().st_size < LARGEST_PAGE:
                yield learned(case, cache, registry)
    for case in sorted(cases.glob("sync/*-intact-[ab]")):
        for name, rows in read(case / "truth.json").items():
            attributes = dict.fromkeys(attribute for row in rows for attribute in row)
            columns = {key: [row.get(key, [None])[-1] for row in rows] for key in attributes}
            yield true_table(case.name.split("-")[0], name + case.name[-2:], columns, registry)


def label_of(first, second, attributes):
    """1 or 0, or None where the truth does not say."""
    ours, theirs = (attributes[field.source].get(field.name) for field in (first, second))
    if ours and theirs:
        return int(ours == theirs)
    if ours or theirs:
        other = second if ours else first
        return 0 if (ours or theirs) in attributes[other.source].values() else None
    # Minor fields with the same words for a name are mostly one thing, and with none are not.
    words = [name_words(f"{field.name} {field.label}") for field in (first, second)]
    if words[0] & words[1]:
        return (
            1 if words[0] == words[1] and not re.search(r"\d", first.name + second.name) else None
        )
    return 0


def group_of(subject, fields, label):
    if len({field.source for field in fields}) < 2:
        return None
    owners, forbidden = owners_of(fields), forbidden_pairs(fields)
    allowed = zip(*(np.triu(~forbidden) & (owners[:, None] != owners)).nonzero(), strict=True)
    labels = {
        (i, j): known for i, j in allowed if (known := label(fields[i], fields[j])) is not None
    }
    pairs, truth = tuple(np.transpose(list(labels))), np.array(list(labels.values()))
    return labels and Group(subject, pair_features(fields), owners, forbidden, pairs, truth)


def named(site, pick, registry):
    """As in a file that a person wrote: most names are the usual ones, and some are their own."""
    fields, attributes = [], {}
    for field in site.fields:
        own = "".join(pick.choices(ascii_lowercase, k=6))
        name = site.attributes[field.name] if pick.random() < 0.6 else own
        fields.append(replace(field, name=name).measured(registry))
        attributes[name] = site.attributes[field.name]
    return Labelled(site.subject, fields, attributes)


def several_sites(sites, pick, registry):
    by_subject = defaultdict(list)
    for site in sites:
        by_subject[site.subject].append(site)
    for subject, some in by_subject.items():
        for _ in range(min(GROUPS, 5 * len(some) - 5) * (1 if subject.endswith("tables") else 2)):
            chosen = pick.sample(some, min(len(some), pick.randint(2, 6)))
            # One site twice would be too easy.
            chosen = list({site.fields[0].source[:-2]: site for site in chosen}.values())
            if subject.endswith("tables") and pick.random() < 0.35:
                chosen = [named(site, pick, registry) for site in chosen]
            attributes = {site.fields[0].source: site.attributes for site in chosen}
            most = pick.choice([3, 20, 40, 40, 40])
            # With some fields gone, what is left over in two sites is often not one thing.
            share = pick.choice([0.6, 1])
            fields = [field for site in chosen for field in site.fields if pick.random() < share]
            fields = [replace(field, values=field.values[:most]) for field in fields]
            yield group_of(subject, fields, lambda a, b, at=attributes: label_of(a, b, at))


def one_site(sites, pick, registry):
    """Some fields are gone, and names last in only some of the redesigns."""

    def label(old, new):
        first, second = origins[old], origins[new]
        return 1 if first is second else None if first.values == second.values else 0

    for site in pick.sample(sites, len(sites) // 2):
        origins, keeps_names = {}, pick.random() < 0.5
        for source, most in (("old", pick.choice([3, 20, 20])), ("new", 20)):
            for field in site.fields:
                half = (len(field.values) + 1) // 2
                values = field.values[:half] if source == "old" else field.values[half:]
                # Learning names the new fields, and may give one the name that another had.
                lot, others = (
                    pick.random() * (0.6 if keeps_names else 1),
                    pick.choice(site.fields).name,
                )
                name = field.name if lot < 0.5 or source == "old" else others if lot < 0.7 else ""
                label_text = field.label if pick.random() < 0.85 else ""
                fill = max(fmean(pick.random() < field.fill for _ in range(8)), 0.1)
                fill *= 1 if pick.random() < 0.9 else pick.uniform(0.5, 1)
                if values and pick.random() < 0.85:
                    kept = schemafilter.SourceField(source, name, values[:most], label_text)
                    origins[replace(kept, fill=fill).measured(registry)] = field
        # Check hides the names, and a user may have changed them all.
        origins = (
            {replace(f, name="", term="", form=""): was for f, was in origins.items()}
            if pick.random() < 0.25
            else origins
        )
        yield group_of(site.subject, list(origins), label)


def odds_in(group, model):
    return matching.scored(group.features, group.owners, group.forbidden, model).odds


def shares_of(group):
    """A group counts for more if it has more pairs, but far from in proportion."""
    return np.full(len(group.labels), len(group.labels) ** -0.7)


def network(rows, labels, shares, signs, units):
    """Fit ``rows @ direct + tanh(rows @ inner) @ outer``, which keeps each feature's sign."""
    rows = np.column_stack([rows, np.ones(len(rows))]).astype(np.float32)
    signs, shares = np.append(signs, 0), shares / shares.sum()
    size = len(signs) * (units + 1)

    def loss(weights):
        first, outer = weights[:size].reshape(len(signs), -1), weights[size:]
        sums = rows @ first.astype(np.float32)
        hidden = np.tanh(sums[:, 1:])
        odds = sums[:, 0] + hidden @ outer
        errors = shares * (expit(odds) - labels)
        slopes = np.column_stack([errors, np.outer(errors, outer) * (1 - hidden**2)])
        pull = SHRINKAGE * np.concatenate([first[:-1].ravel(), 0 * first[-1], outer])
        cost = -shares @ log_expit(np.where(labels, odds, -odds)) + pull @ weights / 2
        gradient = np.append(rows.T @ slopes.astype(np.float32), errors @ hidden)
        return cost, gradient + pull

    directions = np.append(np.repeat(signs, units + 1), np.ones(units))
    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in directions]
    start = np.random.default_rng(0).normal(0, 0.3, len(bounds))
    options = {"maxiter": 250}
    found = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options=options).x
    return found[:size].reshape(len(signs), -1).round(3).tolist(), found[size:].round(3).tolist()


def fit(groups, without=()):
    names = [name for name in groups[0].features if name not in without]
    rows = np.vstack([np.column_stack([g.features[n][g.pairs] for n in names]) for g in groups])
    means = np.nanmean(rows, axis=0, dtype=float).round(3)
    labels = np.concatenate([group.labels for group in groups])
    shares = np.concatenate(list(map(shares_of, groups)))
    # Most pairs are plainly no match, so a sample of those stands for them all.
    chances = np.where(labels, 1, np.minimum(NON_MATCHES * shares ** (1 / 0.7), 1))
    kept = np.random.default_rng(0).random(len(labels)) < chances
    signs = [0 if name in EITHER else -1 if name in AGAINST else 1 for name in names]
    sample = np.nan_to_num(rows - means)[kept], labels[kept], (shares / chances)[kept]
    (*weights, biases), outer = network(*sample, signs, UNITS)
    features = {
        name: [mean, *row] for name, mean, row in zip(names, means.tolist(), weights, strict=True)
    }
    model = {"features": features, "biases": biases, "units": outer, "second look": [1, 0, 0]}
    looks = []
    for group in groups:
        odds = odds_in(group, model)
        behind = matching.behind_rivals(odds, group.owners)
        looks.append(np.column_stack([odds[group.pairs], behind[group.pairs]]))
    second, _ = network(np.vstack(looks), labels, shares, [1, 1], 0)
    return model | {"second look": [weight for (weight,) in second]}


def pair_f1(group, model):
    said = odds_in(group, model)[group.pairs] > 0
    return 2 * (said @ group.labels) / (said.sum() + group.labels.sum())


def cross_validate(question, groups, without=(), folds=3):
    domains = sorted({group.subject.split()[0] for group in groups})
    figures = defaultdict(list)
    for left_out in (domains[fold::folds] for fold in range(folds)):
        model = fit(
            [group for group in groups if group.subject.split()[0] not in left_out], without
        )
        for group in groups:
            if group.subject.split()[0] in left_out and group.labels.any():
                origin = "tables" if group.subject.endswith("tables") else "learned sites"
                figures[origin].append(pair_f1(group, model))
    for origin, found in figures.items():
        print(f"{question}, {len(found)} groups of {origin}: F1 of the pairs {fmean(found):.3f}")


def groups_of(sites, registry):
    draws = (draw(sites, Random(0), registry) for draw in (several_sites, one_site))
    return [list(filter(None, groups)) for groups in draws]


def fit_all(across, within):
    cross_validate("several sites", across)
    cross_validate("one site", within, OF_ORDER)
    # A redesign may also write a value in a new way, as another site would.
    models = {"several sites": fit(across), "one site": fit(within + across[::12], OF_ORDER)}
    models["several sites"]["second look"][-1] += UNKNOWN_MATCHES
    text = json.dumps(models, indent=1).replace("\n    ", "").replace("\n   ]", "]")
    matching.WEIGHTS.write_text(text + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="the folder of unpacked cases")
    parser.add_argument("scorer", type=Path, help="the folder with the scorer's suites/")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for learned records")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    sys.path.insert(0, str(args.scorer))
    args.cache.mkdir(exist_ok=True)
    registry = schemafilter.load_plugins()
    sites = list(filter(None, sites_in(args.cases, args.cache, registry)))
    fit_all(*groups_of(sites, registry))


if __name__ == "__main__":
    main()
