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
    assert [(pair.first.id, pair.second.id) for pair in matching.pairs] == [
        ("items", "rows"),
        ("a", "c4"),
        ("b", "c3"),
        ("c", "c1"),
    ]
    assert [(one.id, one.sample) for one in matching.only_first] == [("d", "/b/0")]
    assert [(one.id, one.sample) for one in matching.only_second] == [("c2", DATES[0])]
    assert "$4.50 | $5.15" in str(matching)


def test_a_type_is_used_only_once_and_names_break_ties(tmp_path, registry):
    prices = [price for *_, price in BOOKS]
    old, new = (column(n, prices[:6]) | {"name": f"{n}_price"} for n in ("old", "new"))
    first = save_tree(tmp_path, [], old, new)
    only = column("x", prices[6:]) | {"name": "new price"}
    matching = schemafilter.match(
        first, save_tree(tmp_path, [], only, name="b.json"), registry=registry
    )
    assert [(str(pair.first), str(pair.second)) for pair in matching.pairs] == [
        ("new new_price", "x new price")
    ]


def test_a_wrapper_is_matched_with_a_tree(run, tmp_path, library, registry):
    pages = SAMPLE.with_suffix("")
    schemafilter.learn([pages], visual="off", registry=registry).save(tmp_path / "shop.json")
    printed = json.loads(run("match", "shop.json", library, "--json").stdout)
    assert {pair["first"]["id"]: pair["second"]["id"] for pair in printed["pairs"]} == {
        "records": "rows",
        "title": "c4",
        "author": "c3",
        "price": "c1",
    }
    assert printed["only_first"] == [{"id": "url", "name": "", "sample": "/b/1"}]
    assert printed["only_second"] == [{"id": "c2", "name": "", "sample": DATES[0]}]


def test_a_type_without_children_is_matched_by_its_inner_structure(tmp_path, library, registry):
    shop = save_tree(
        tmp_path, [f"<ul>{books(0, 6)}</ul>"], a_type("t", "set", each("//li", range(1, 7)))
    )
    first, *fields = schemafilter.match(shop, library, registry=registry).pairs
    assert (first.first.id, first.second.id) == ("t", "rows")
    assert [pair.first.sample for pair in fields] == ["Walden", "Henry David Thoreau", "$4.50"]


def matched(tmp_path, registry, first, second):
    trees = [
        save_tree(tmp_path, [], *(column(*item) for item in columns.items()), name=f"{number}.json")
        for number, columns in enumerate((first, second))
    ]
    pairs = schemafilter.match(*trees, registry=registry).pairs
    return {pair.first.id: pair.second.id for pair in pairs if pair.first.sample}


FEW = {"a": ["Walden", "Bleak House"], "b": ["Henry Thoreau", "Charles Dickens"]}


def test_reading_order_decides_what_a_few_values_cannot(tmp_path, registry, caplog):
    caplog.set_level("INFO", "schemafilter")
    other = {"x": ["Silas Marner", "Jane Eyre"], "y": ["Voltaire", "George Eliot"]}
    assert matched(tmp_path, registry, FEW, other) == {"a": "x", "b": "y"}
    assert "2 of the 2 pairs of fields rest on fewer than 5 values" in caplog.text


def test_a_shared_value_outweighs_looks_and_order(tmp_path, registry):
    other = {"y": ["Voltaire", "Charles Dickens"], "x": ["Silas Marner", "Bleak House"]}
    assert matched(tmp_path, registry, FEW, other) == {"a": "x", "b": "y"}


def test_a_given_type_is_matched_even_if_its_few_values_are_equal(tmp_path, registry):
    first, second = {"a": ["$4.50", "$4.50"]}, {"x": ["$4.20", "$9.10"]}
    assert matched(tmp_path, registry, first, second) == {"a": "x"}
