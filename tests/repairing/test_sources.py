"""``check`` and ``repair`` for values that are not plain text: cells, attributes and JSON."""

import json

import pytest

import schemafilter
from generated_shop import ITEM, REDESIGNED, books, items, page
from schemafilter import parse_page


def table(records, columns):
    head = "".join(f"<th>{header}</th>" for header in columns)
    rows = ("".join(f"<td>{one[key]}</td>" for key in columns.values()) for one in records)
    return page("".join(f"<tr>{row}</tr>" for row in rows), f"<table><tr>{head}</tr>{{}}</table>")


def shell(data):
    script = f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(data)}</script>'
    return f'<html><body><div id="app"></div>{script}</body></html>'


def in_json(records, holder, **keys):
    objects = [{key: one[ours] for key, ours in keys.items()} for one in records]
    return shell({"props": {holder: objects}})


def code(book):
    return f"BK-{sum(map(ord, book['title'])) * 7}"


def product(book, *, states_code):
    facts = {"@context": "https://schema.org", "@type": "Product", "name": book["title"]}
    script = json.dumps(facts | ({"sku": code(book)} if states_code else {}))
    row = "" if states_code else f"<li>Item number: {code(book)}</li>"
    rows = f"<ul><li>Author: {book['author']}</li><li>Price: {book['price']}</li>{row}</ul>"
    return page(
        f'<h2>{book["title"]}</h2>{rows}<script type="application/ld+json">{script}</script>', "{}"
    )


TIMED = ITEM.replace("</li>", '<time datetime="{added}">lately</time></li>')
DATED = REDESIGNED.replace("</article>", "<footer>{added}</footer></article>")

# For each source: the pages before and after a redesign, and a value that it reads from there.
SOURCES = {
    "table": (
        lambda some: [table(some, {"Title": "title", "Author": "author", "Price": "price"})],
        lambda some: [table(some, {"Cost": "price", "Work": "title", "By": "author"})],
        lambda book: book["price"],
    ),
    "table to cards": (
        lambda some: [table(some, {"Title": "title", "Author": "author", "Price": "price"})],
        lambda some: [page(items(some, REDESIGNED), "<div>{}</div>")],
        lambda book: book["price"],
    ),
    "attribute": (
        lambda some: [page(items(some, TIMED))],
        lambda some: [page(items(some, DATED), "<div>{}</div>")],
        lambda book: book["added"],
    ),
    "list in JSON": (
        lambda some: [in_json(some, "books", title="title", author="author", price="price")],
        lambda some: [in_json(some, "hits", cost="price", label="title", writer="author")],
        lambda book: book["price"],
    ),
    "JSON to markup": (
        lambda some: [in_json(some, "books", title="title", author="author", price="price")],
        lambda some: [page(items(some))],
        lambda book: book["price"],
    ),
    "fact": (
        lambda some: [product(one, states_code=True) for one in some[:5]],
        lambda some: [product(one, states_code=False) for one in some[:5]],
        code,
    ),
}


def parsed(pages):
    return [parse_page(html, name=f"{number}.html") for number, html in enumerate(pages)]


def column(wrapper, pages, name):
    return [record[name] for html in pages for record in wrapper.extract(html=html)]


@pytest.mark.parametrize("source", SOURCES)
def test_a_redesign_fails_the_check_and_is_repaired(source, registry):
    before, after, value = SOURCES[source]
    first, later, unseen = books(12), books(12, 5), books(5, 6)
    wrapper = schemafilter.learn(parsed(before(first)), visual="off", registry=registry)
    (record, *_) = wrapper.extract(html=before(first)[0])
    name = next(key for key, one in record.items() if one == value(first[0]))

    def passes(pages, wrapper):
        return schemafilter.check(parsed(pages), wrapper=wrapper, registry=registry).passed

    assert passes(before(later), wrapper)
    assert not passes(after(later), wrapper)
    repair = schemafilter.repair(parsed(after(later)), wrapper, registry=registry)
    assert (repair.unplaced, repair.wrapper.columns) == ([], wrapper.columns)
    assert column(repair.wrapper, after(unseen), name) == list(map(value, unseen))
    assert passes(after(later), repair.wrapper)
