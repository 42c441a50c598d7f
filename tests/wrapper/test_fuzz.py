"""Whatever is done to a wrapper file or a page, the outcome is records or a clear error."""

import json
import random
from copy import deepcopy

import pytest

from schemafilter import SchemafilterError, Wrapper
from schemafilter.schema.steps import Columns, Join, Lift, Rename, Split, Strip
from sites import BOOKS, FIRST, SECOND, THIRD, learn, listing

ODD_VALUES = [
    *(None, True, 0, -1, 2, 10**30, 0.5, -0.5, 1e308, float("nan"), float("inf")),
    *("", " ", "#text", "#start", "record", "s1", "s2", "title", "_page", "objects", "link"),
    *("tbody", "td", "a b", "{", "{x}y", "*", "'\"", "\0", "\ud800", "é"),
    *([], [""], ["record"], ["s1", "s1"], [[]], {}, {"": "s1"}, {"{": "s1"}, {"\0": "s2"}),
]
OPTIONAL_KEYS = (
    "id classes label after strict column repeats starts text attributes folds children nth"
    " anywhere unless least_fit many kind prefix fields base_url"
).split()
SCRAPS = ["<", ">", "</li>", "<li class='book'>", "<table>", "<td>", "<!--", "&#0;", '"', "<?x ?>"]


def book(title, author, price):
    offers = f"<p><i>{price}</i><u>{title[:4]}</u></p>" * (1 + len(title) % 3)
    return (
        f'<li class="book"><h2><a href="/{len(title)}">{title}</a></h2> By: {author}'
        f'<div class="offers">{offers}</div></li>'
    )


@pytest.fixture(scope="module", params=["list", "page"])
def sample(request, tmp_path_factory):
    """A wrapper's document with a step of each kind, and a page that it fits."""
    is_list = request.param == "list"
    groups = [FIRST, SECOND, THIRD] if is_list else [[one] for one in BOOKS[:6]]
    *pages, page = (listing(books, book) for books in groups)
    wrapper = learn(*pages, records=request.param)
    first, second, *_ = wrapper.columns
    steps = [
        Split(first, ("left", "right"), {"at a space": 1.0}),
        Join(("left", "right")),
        Strip("left", "The"),
        Lift(second, "key", "lifted"),
        Rename({"left": "name"}),
        Columns({"name": "name", "none": None}),
    ]
    wrapper.with_steps(steps).save(path := tmp_path_factory.mktemp("fuzz") / "wrapper.json")
    document = json.loads(path.read_text(encoding="utf-8"))
    document.pop("expects", None)
    return document, page


def places(value):
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(document, rng):
    document = deepcopy(document)
    for _ in range(rng.randint(1, 2)):
        everywhere = list(places(document))
        holder, key = rng.choice(everywhere)
        values = ODD_VALUES if rng.random() < 0.6 else [one[at] for one, at in everywhere]
        alike = [one for one in values if type(one) is type(holder[key])]
        if rng.random() < 0.15:
            del holder[key]
        elif isinstance(holder, dict) and rng.random() < 0.3:
            holder[rng.choice(OPTIONAL_KEYS)] = deepcopy(rng.choice(values))
        else:
            holder[key] = deepcopy(rng.choice(alike if alike and rng.random() < 0.9 else values))
    return document


def outcome_of(path, page):
    try:
        wrapper = Wrapper.load(path)
        found = wrapper.extract(html=page)
    except SchemafilterError as error:
        return type(error).__name__
    assert all(
        [key for key in record if not key.startswith("_")]
        == [key for key in wrapper.columns if not key.startswith("_")]
        for record in found
    )
    return "records"


@pytest.mark.parametrize("seed", range(2))
def test_a_damaged_wrapper_gives_records_or_a_clear_error(sample, seed, tmp_path):
    (document, page), rng, path = sample, random.Random(seed), tmp_path / "wrapper.json"
    outcomes = set()
    for _ in range(200):
        path.write_text(json.dumps(damaged(document, rng)))
        outcomes.add(outcome_of(path, page))
    assert {"records", "InputError"} <= outcomes


def test_a_wrapper_that_is_cut_short_is_refused(sample, tmp_path):
    (document, page), path = sample, tmp_path / "wrapper.json"
    text = json.dumps(document)
    for length in range(0, len(text), 41):
        path.write_text(text[:length])
        assert outcome_of(path, page) == "InputError"


def test_a_damaged_page_gives_records_or_a_clear_error(sample, tmp_path):
    (document, page), rng, path = sample, random.Random(0), tmp_path / "wrapper.json"
    path.write_text(json.dumps(document))
    outcomes = set()
    for _ in range(150):
        html = page
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(html))
            html = html[:at] + rng.choice(SCRAPS) + html[at + rng.choice([0, 0, 9, 400]) :]
        outcomes.add(outcome_of(path, html))
    assert {"records", "MisfitError"} <= outcomes
