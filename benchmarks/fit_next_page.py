"""Fit the model of the next page, and print its figures on `pagers`, cross-validated by site.

    python benchmarks/fit_next_page.py DATA [--write] [-v]

DATA is the unpacked benchmark. The model learns from the labelled pages of `pagers`, from the
lists of `wild` whose own markup names their next page, from each of those with its way on cut out
as on a last page, from detail pages, and from the pages of pager_examples.py.
"""

import argparse
import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from pager_examples import written_pages
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from schemafilter import load_plugins, parse_page
from schemafilter.crawling.features import BUCKETS, describe_controls, hashed
from schemafilter.crawling.next_page import FORMAT, LIKELY, MODEL, POSSIBLE
from schemafilter.files import write_text

WRITTEN = 2500
LABELLED = ("next", "none")
FOLDS = 5
SAMPLING = 6
REGISTRY = load_plugins()
LOADS_MORE = re.compile(r"load.?more|pag.{0,14}next|next.?page", re.IGNORECASE)
MAY_LOAD_MORE = re.compile(r"more|next|mehr|suivant", re.IGNORECASE)


class Example(NamedTuple):
    site: str
    source: str
    bags: list
    """Of each control."""
    labels: list
    links: list
    """The address of each control, or None."""


def firm(host):
    """One name for all hosts of a firm, so that they stay in one fold."""
    labels = [label for label in host.split(".")[:-1] if label not in ("com", "co", "org", "gov")]
    return labels[-1] if labels else host


def example(site, source, controls, targets, hidden=()):
    """``hidden`` are the starts of the bags that gave the label away."""
    rows = []
    for control in controls:
        bags = [bag for bag in control.bags if not bag[0].startswith(hidden)]
        names = " ".join(text for name, text in bags if name in ("own", "text"))
        if control.address:
            is_next = unquote(control.address) in targets
            # A derived label knows of one address, and another link may lead to the same page.
            if is_next or source[:4] in LABELLED or "next" not in names.lower():
                rows.append((bags, is_next, control.address))
        elif LOADS_MORE.search(names):
            rows.append((bags, True, None))
        elif not (MAY_LOAD_MORE.search(control.text) or any("pager" in name for name, _ in bags)):
            rows.append((bags, False, None))  # Nobody has said what the other buttons do.
    return Example(site, source, *(list(zip(*rows, strict=True)) or [(), (), ()]))


def is_disputed(example):
    """Whether the page's own numbering contradicts its label, which is then scored but not learned.

    Some labels name "Newer posts" or a jump of ten pages, and some miss a plain second page.
    """
    rows = list(zip(example.bags, example.labels, strict=True))
    following = {("pager: number +1", ""), ("rel", "next")}
    steps = {name for bags, label in rows if label for name, _ in bags}
    if steps & {"address step -1", "address step none"}:
        following.add(("address step +1, alone True", ""))
    labels = [label for bags, label in rows if following & set(bags)]
    return example.source[:4] in LABELLED and bool(labels) and not any(labels)


def as_last_page(site, page, controls, targets):
    """The same page without its links to later pages, which differ from the next in numbers."""

    def numbers(address):
        return [int(number) for number in re.findall(r"\d+", address)]

    shapes = {re.sub(r"\d+", "", target): numbers(target) for target in targets}
    for control in controls:
        address = unquote(control.address or "")
        least = shapes.get(re.sub(r"\d+", "", address))
        if least is not None and numbers(address) >= least:
            control.element.clear(keep_tail=True)
            control.element.tag = "span"
    page = type(page)(page.name, page.root, page.url, address=page.address)
    links = [control for control in describe_controls(page, REGISTRY) if control.address]
    return example(site, "last", links, ())


def real_examples(data):
    cases = [*sorted(data.glob("pagers/*")), *sorted(data.glob("wild/*"))]
    for number, case in enumerate(cases):
        truth = json.loads((case / "truth.json").read_text("utf-8"))
        if truth.get("shape") == "page" and number % 5:
            continue
        site = firm(case.name.partition("-")[2])
        page = parse_page((case / "1.html").read_bytes())
        controls = describe_controls(page, REGISTRY)
        links = [control for control in controls if control.address]
        targets = {unquote(link.address) for link in links if ("rel", "next") in link.bags}
        if "next" in truth:
            targets = set(map(unquote, truth["next"]))
            labelled = example(site, case.name, controls, targets)
            yield labelled
            if is_disputed(labelled):
                continue
            yield example(site, "blind", links, targets, "address")
        elif truth["shape"] == "page":
            if not targets:
                yield example(site, "detail", controls, ())
            continue
        elif targets:
            yield example(
                site, "rel", [c for c in controls if c.element.tag != "link"], targets, "rel"
            )
        else:
            stepping = [(f"address step {step}, alone True", "") for step in ("+1", "=2")]
            targets = {
                unquote(link.address)
                for link in links
                if re.search(r"page\W\d", link.address) and set(stepping) & set(link.bags)
            }
            known = controls if targets else [c for c in controls if not c.address]
            yield example(site, "address", known, targets, "address")
        if targets:
            yield as_last_page(site, page, controls, targets)


def written_examples():
    for html, url in written_pages(WRITTEN):
        controls = describe_controls(parse_page(html, url=url), REGISTRY)
        labels = [control.element.get("data-right") is not None for control in controls]
        bags, links = [c.bags for c in controls], [c.address for c in controls]
        yield Example("", "written", bags, labels, links)


def matrix(examples):
    """A row for each control: the sum of its bags."""
    rows = [bags for example in examples for bags in example.bags]
    numbers = {}
    columns = [numbers.setdefault(bag, len(numbers)) for bags in rows for bag in bags]
    counts = sparse.csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])))
    vectors = [hashed(bag) for bag in numbers]
    values, buckets = [v for d in vectors for v in d.values()], [k for d in vectors for k in d]
    ends = np.cumsum([0, *map(len, vectors)])
    return counts @ sparse.csr_matrix((values, buckets, ends), shape=(len(vectors), BUCKETS))


def fit(features, labels, weights):
    """The weights in hundredths. Every control is a link or a button, so no intercept is needed."""
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=200, tol=3e-5)
    return np.round(model.fit(features, labels, sample_weight=weights).coef_[0] * 100)


def report(examples, scores, is_verbose):
    outcomes = {"next": [], "none": []}
    doubted = {"next": 0, "none": 0}
    for example, own in zip(examples, scores, strict=True):
        if (kind := example.source[:4]) in outcomes:
            rows = zip(own, example.labels, example.links, strict=True)
            links = [row for row in rows if row[2]]
            best, is_next, address = max(links, default=(0, False, None))
            is_right = best >= LIKELY and is_next if kind == "next" else best < LIKELY
            outcomes[kind].append(is_right)
            doubted[kind] += POSSIBLE <= best < LIKELY
            if is_verbose and not is_right:
                true = max((p for p, is_next, _ in links if is_next), default=0)
                print(
                    f"{example.source}: {best:.2f} for {address}, {true:.2f} for its label",
                    "(disputed)" * is_disputed(example),
                )
    for kind, name in (("next", "found"), ("none", "stopped")):
        right = outcomes[kind]
        print(
            f"{name} {np.mean(right):.3f} ({sum(right)} of {len(right)}; {doubted[kind]} doubted)"
        )


def _is_near(bags):
    is_short = any(name == "text" and 0 < len(text) < 3 for name, text in bags)
    marks = ("pager", "button", "address step +1", "address step -1", "address step =2")
    return is_short or any(name.startswith(marks) for name, _ in bags)


def cross_validate(examples, is_verbose=False):
    """Print the figures, and return the weights that all the examples give."""
    sizes = [len(example.labels) for example in examples]
    features = matrix(examples)
    labels = np.array([label for example in examples for label in example.labels])
    sites = np.repeat([example.site for example in examples], sizes)
    weights = np.where(labels, 3.0, 1.0) * np.where(sites == "", 0.3, 1.0)
    # Most controls are nothing like a pager's, and a sample of those teaches as much as all.
    is_near = [_is_near(bags) for example in examples for bags in example.bags]
    is_sure = labels | np.array(is_near)
    is_agreed = np.repeat([not is_disputed(example) for example in examples], sizes)
    used = np.flatnonzero(is_agreed & (is_sure | (np.arange(len(labels)) % SAMPLING == 0)))
    weights *= np.where(is_sure, 1, SAMPLING / 2)
    scores, real = np.zeros(len(labels)), np.flatnonzero(sites != "")
    for _, held in GroupKFold(FOLDS).split(real, groups=sites[real]):
        rest = np.setdiff1d(used, real[held])
        fitted = fit(features[rest], labels[rest], weights[rest]) / 100
        scores[real[held]] = 1 / (1 + np.exp(-features[real[held]] @ fitted))
    report(examples, np.split(scores, np.cumsum(sizes)[:-1]), is_verbose)
    return fit(features[used], labels[used], weights[used])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped model")
    parser.add_argument("-v", action="store_true", help="list the pages that it gets wrong")
    options = parser.parse_args()
    weights = cross_validate([*real_examples(options.data), *written_examples()], options.v)
    if options.write:
        document = {"format": FORMAT, "weights": weights.astype(int).tolist()}
        write_text(MODEL, json.dumps(document, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
