"""A user's corrections outlast a repair, and settle one."""

import pytest

import schemafilter
from generated_shop import ITEM, REDESIGNED, books, items, page
from schemafilter import parse_page

LATER = books(12, 5)


def pages(records, item):
    return [parse_page(page(items(records, item), "<div>{}</div>"))]


def column(wrapper, given, name):
    return [record[name] for record in wrapper.extract(given[0])]


def test_a_cut_that_an_example_taught_outlasts_a_rename_and_a_redesign(registry):
    first = books(12)
    before = pages(first, ITEM.replace("{author}", "{author} for {brand} press"))
    old = schemafilter.learn(before, examples={"who": first[0]["author"]}, visual="off")
    old = schemafilter.edit(old, rename={"who": "writer"}, keep=["writer", "price"])
    after = pages(LATER, REDESIGNED.replace("{author}", "{author} for {brand} press"))
    repaired = schemafilter.repair(after, old, registry=registry).wrapper
    assert repaired.columns == ["writer", "price"]
    assert column(repaired, after, "writer") == [book["author"] for book in LATER]
    learned = repaired.data.learned
    assert (learned.examples, learned.is_edited) == ([{"writer": first[0]["author"]}], True)


def test_a_selector_of_the_users_is_kept_while_it_works(registry):
    mark = '<i hidden data-day="{added}"></i>'
    before = pages(books(12), ITEM.replace("</li>", mark + "</li>"))
    old = schemafilter.learn(before, visual="off", registry=registry)
    old = schemafilter.edit(old, add={"day": "i::attr(data-day)"}, keep=["title", "day"])
    after = pages(LATER, REDESIGNED.replace("</article>", mark + "</article>"))
    repaired = schemafilter.repair(after, old, registry=registry).wrapper
    assert column(repaired, after, "day") == [book["added"] for book in LATER]


def test_an_example_settles_a_field_that_looks_quite_different_now(shop_wrapper, registry):
    after = pages(LATER, REDESIGNED.replace("{rating}", "{added}"))
    assert schemafilter.repair(after, shop_wrapper, registry=registry).unplaced == ["rating"]
    told = {"rating": LATER[2]["added"]}
    repair = schemafilter.repair(after, shop_wrapper, examples=told, accept=True)
    assert column(repair.wrapper, after, "rating") == [book["added"] for book in LATER]
    assert (repair.doubts, repair.wrapper.data.learned.examples) == ((), [told])
    with pytest.raises(schemafilter.InputError, match="Did you mean 'rating'"):
        schemafilter.repair(after, shop_wrapper, examples={"ratng": "4"}, registry=registry)
