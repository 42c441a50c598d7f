import json

import pytest

import schemafilter
from trees import BOOKS, SAMPLE, a_type, books, each, save_tree

DATES = [f"{day} May 20{day + 10}" for day in range(1, 7)]


def column(name, values):
    return {"id": name, "kind": "basic", "instances": [{"text": value} for value in values]}


@pytest.fixture
def library(tmp_path):
    rows = "".join(
        f"<tr><td>{price}</td><td>{date}</td><td>{author}</td><td>{title}</td></tr>"
        for (title, author, price), date in zip(BOOKS[6:], DATES, strict=True)
    )
    cells = [a_type(f"c{n}", "basic", each(f"//tr/td[{n}]", range(1, 7))) for n in (1, 2, 3, 4)]
    listed = a_type("rows", "set", each("//tr", range(1, 7)), cells)
    return save_tree(tmp_path, [f"<table>{rows}</table>"], listed, name="library.json")


def test_types_of_two_sites_are_paired_at_every_level(tmp_path, library, registry):
    parts = [
        a_type(name, "basic", each(xpath, range(1, 7)))
        for name, xpath in [("a", "//h3"), ("b", "//li/p[1]"), ("c", "//li/p[2]"), ("d", "//@href")]
    ]
    listed = a_type("items", "set", each("//li", range(1, 7)), parts)
    shop = save_tree(tmp_path, [f"<ul>{books(0, 6)}</ul>"], listed)
    matching = schemafilter.match(shop, library, registry=registry)
    assert [(pair.left, pair.right) for pair in matching.pairs] == [
        ("items", "rows"),
        ("a", "c4"),
        ("b", "c3"),
        ("c", "c1"),
    ]
    assert (matching.only_left, matching.only_right) == ({"d": "/b/0"}, {"c2": DATES[0]})
    assert matching.pairs[3].samples == ("$4.50", "$5.15")


def test_a_type_is_used_only_once_and_names_break_ties(tmp_path, registry):
    prices = [price for *_, price in BOOKS]
    old, new = (column(n, prices[:6]) | {"name": f"{n}_price"} for n in ("old", "new"))
    first = save_tree(tmp_path, [], old, new)
    only = column("x", prices[6:]) | {"name": "new price"}
    matching = schemafilter.match(
        first, save_tree(tmp_path, [], only, name="b.json"), registry=registry
    )
    assert [(pair.left, pair.right) for pair in matching.pairs] == [
        ("new new_price", "x new price")
    ]


def test_a_wrapper_is_matched_with_a_tree(run, tmp_path, library, registry):
    pages = SAMPLE.with_suffix("")
    schemafilter.learn([pages], visual="off", registry=registry).save(tmp_path / "shop.json")
    printed = json.loads(run("match", "shop.json", library, "--json").stdout)
    assert {pair["left"]: pair["right"] for pair in printed["pairs"]} == {
        "records": "rows",
        "title": "c4",
        "author": "c3",
        "price": "c1",
    }
    assert (printed["only_left"], printed["only_right"]) == ({"url": "/b/1"}, {"c2": DATES[0]})


def test_a_type_without_children_is_matched_by_its_inner_structure(tmp_path, library, registry):
    shop = save_tree(
        tmp_path, [f"<ul>{books(0, 6)}</ul>"], a_type("t", "set", each("//li", range(1, 7)))
    )
    first, *fields = schemafilter.match(shop, library, registry=registry).pairs
    assert (first.left, first.right) == ("t", "rows")
    assert [pair.samples[0] for pair in fields] == ["Walden", "Henry David Thoreau", "$4.50"]
