"""A wrapper keeps working through what real sites do, and says so when it cannot."""

import pytest

import schemafilter
from schemafilter.wrapper.model import Field, Part
from sites import (
    FIRST,
    SECOND,
    THIRD,
    as_records,
    card,
    learn,
    learn_books,
    listing,
    records,
    shell,
)


@pytest.fixture(scope="module")
def wrapper():
    return learn_books()


def changed(old, new):
    return listing(THIRD).replace(old, new)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(listing(THIRD), id="unchanged"),
        pytest.param(changed("</h2>", '</h2><span class="stock">3 left</span>'), id="new field"),
        pytest.param(
            changed('<ul class="books">', '<ul class="ads"><li>Sale!</li></ul><ul class="books">'),
            id="banner",
        ),
        pytest.param(
            listing(THIRD, around='<div class="x"><ul class="books">{}</ul></div>'),
            id="list wrapped",
        ),
        pytest.param(
            changed("<h2>", '<div class="in"><h2>').replace("</li>", "</div></li>"),
            id="record's content wrapped",
        ),
        pytest.param(
            changed('<span class="price">', '<div><span class="price">').replace(
                "</li>", "</div></li>"
            ),
            id="field wrapped",
        ),
        pytest.param(
            changed("<li ", "<div><li ").replace("</li>", "</li></div>"), id="records wrapped"
        ),
        pytest.param(changed("h2>", "h3>"), id="another heading"),
        pytest.param(changed("span", "div"), id="other tags"),
        pytest.param(changed('class="', 'class="v2-'), id="all classes renamed"),
        pytest.param(changed('class="price"', 'class="price sale"'), id="one more class"),
        pytest.param(changed("Frankenstein", "<mark>Frank</mark>enstein"), id="highlight"),
    ],
)
def test_a_changed_page_gives_the_same_records(wrapper, page):
    assert records(wrapper, page) == as_records(THIRD)


def test_fields_in_another_order_keep_their_names(wrapper):
    def swapped(title, author, price):
        return (
            f'<li class="book"><span class="price">{price}</span><h2>{title}</h2>'
            f'<span class="author">{author}</span></li>'
        )

    assert records(wrapper, listing(THIRD, swapped)) == as_records(THIRD)


def test_a_missing_field_is_null_and_shifts_nothing(wrapper):
    page = changed('<span class="author">Mary Shelley</span>', "")
    assert records(wrapper, page)[0] == {"title": "Frankenstein", "price": "$6.95", "author": None}


def test_a_new_field_does_not_fill_a_missing_one(wrapper):
    page = changed('<span class="price">$6.95</span>', '<span class="note">Sold out</span>')
    assert records(wrapper, page)[0]["price"] is None


def test_a_wrapping_element_may_go():
    def wrapped(*book):
        return (
            card(*book).replace("</h2>", '</h2><div class="meta">').replace("</li>", "</div></li>")
        )

    assert records(learn_books(wrapped), listing(THIRD)) == as_records(THIRD)


def test_generated_class_names_may_change_with_every_build():
    def build(books, names):
        page = listing(books)
        for old, new in zip(("books", "book", "author", "price"), names.split(), strict=True):
            page = page.replace(f'"{old}"', f'"css-{new}"')
        return page

    wrapper = learn(build(FIRST, "1a2b 9xk2 7ppq 3hh1"), build(SECOND, "4r4t 8uu3z 2mm5n 6e6w"))
    found = records(wrapper, build(THIRD, "5yy1k 1zz9 0b0c 3d3f"))
    assert [sorted(one.values()) for one in found] == [sorted(book) for book in THIRD]
    assert [one["price"] for one in found] == [price for _, _, price in THIRD]


def test_one_result_is_one_record(wrapper):
    assert records(wrapper, listing(THIRD[:1])) == as_records(THIRD[:1])


@pytest.mark.parametrize(
    "content",
    [
        '<ul class="books"></ul>',
        "<p>No results found.</p>",
        '<ul class="books"><li class="empty">Nothing here yet</li></ul>',
        "<h2>Sorry, no books match.</h2><ul><li>Check the spelling</li><li>Say less</li></ul>",
    ],
)
def test_a_page_without_results_is_no_failure(wrapper, content):
    assert records(wrapper, shell(content)) == []


@pytest.mark.parametrize(
    "page",
    [
        "<html><body><h1>503</h1><p>Service unavailable</p></body></html>",
        "<html><body><h1>Access denied</h1></body></html>",
        shell("<h1>About</h1><p>We sell books.</p>"),
        shell('<div id="app"></div>'),
        shell("<h1>About us</h1>" + "".join(f"<p>Chapter {n} of our story.</p>" for n in range(9))),
        listing(
            THIRD,
            lambda *b: "<tr><td>{}</td><td>{}</td><td>{}</td></tr>".format(*b),
            "<table>{}</table>",
        ),
    ],
)
def test_a_page_that_does_not_fit_is_reported_by_name(wrapper, page, tmp_path):
    (tmp_path / "odd.html").write_text(page)
    with pytest.raises(schemafilter.MisfitError, match=r"odd\.html: no records fit .* ul\.books"):
        wrapper.extract(tmp_path / "odd.html")


def test_a_second_author_is_not_lost():
    def linked(title, author, price):
        return card(title, "@", price).replace("@", f"<a>{author}</a>")

    page = listing(THIRD, linked).replace("Shelley</a>", "Shelley</a>, <a>Percy Shelley</a>")
    assert records(learn_books(linked), page)[0]["author"] == "Mary Shelley, Percy Shelley"


ROWS = {
    "table": ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "plain cells": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "definitions": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "items": ("<ul>{}</ul>", "<li>{}: {}</li>"),
    "bold": ("<p>{}</p>", "<b>{}:</b> {}<br>"),
    "spans": ("<div>{}</div>", '<div class="row"><span>{}</span> <span>{}</span></div>'),
}


@pytest.mark.parametrize("style", ROWS)
def test_labelled_rows_go_by_their_label(style):
    def plant(name, **facts):
        around, row = ROWS[style]
        rows = "".join(row.format(label, value) for label, value in facts.items())
        return shell(f"<h1>{name}</h1>{around.format(rows)}")

    wrapper = learn(
        plant("Foxglove", Height="120 cm", Spread="45 cm", Soil="Loam"),
        plant("Primrose", Height="20 cm", Spread="31 cm", Soil="Clay"),
    )
    shuffled = plant("Harebell", Soil="Chalk", Depth="5 cm", Spread="25 cm")
    assert records(wrapper, shuffled) == [
        {"title": "Harebell", "height": None, "spread": "25 cm", "soil": "Chalk"}
    ]


def test_labelled_values_are_found_in_a_new_layout():
    def job(title, *facts):
        rows = "<p><b>Company:</b> {}</p><p><b>Place:</b> {}</p><p><b>Pay:</b> {}</p>"
        return shell(f'<h1>{title}</h1><div class="facts">{rows.format(*facts)}</div>')

    wrapper = learn(job("Baker", "Crumb", "Leeds", "£21k"), job("Smith", "Anvil", "York", "£25k"))
    rows = "<tr><td>Pay:</td><td>£30k</td></tr><tr><td>Company:</td><td>Spoke</td></tr>"
    page = shell(f"<h1>Wright</h1><section><table>{rows}</table></section>")
    assert records(wrapper, page) == [
        {"title": "Wright", "company": "Spoke", "place": None, "pay": "£30k"}
    ]


def test_a_new_table_column_shifts_nothing():
    def table(books, extra=""):
        def row(title, author, price):
            stock = extra and "<td>1</td>"
            return f"<tr><td>{title}</td>{stock}<td>{author}</td><td>{price}</td></tr>"

        header = f"<tr><th>Title</th>{extra}<th>Author</th><th>Price</th></tr>"
        return listing(books, row, f"<table>{header}{{}}</table>")

    wrapper = learn(table(FIRST), table(SECOND))
    assert records(wrapper, table(THIRD, "<th>Stock</th>")) == as_records(THIRD)


def test_tbody_may_come_and_go():
    def row(*book):
        return "<tr><td>{}</td><td>{}</td><td>{}</td></tr>".format(*book)

    wrapper = learn_books(row, around="<table>{}</table>")
    page = listing(THIRD, row, "<table><tbody>{}</tbody></table>")
    assert [sorted(one.values()) for one in records(wrapper, page)] == [sorted(b) for b in THIRD]


def test_an_icon_that_looks_like_the_field_beside_it_is_not_taken_for_it():
    def render(title, _, price):
        return f'<li><h2>{title}</h2><div><p><i class="icon"></i></p><p>{price}</p></div></li>'

    page = listing([("Emma", "", "ask us"), ("Ivanhoe", "", "$2.00")], render)
    assert [one["price"] for one in records(learn_books(render), page)] == ["ask us", "$2.00"]


def test_a_record_with_only_its_title_is_still_a_record(wrapper):
    page = shell('<ul class="books"><li class="book"><h2>Emma</h2></li></ul>')
    assert records(wrapper, page) == [{"title": "Emma", "price": None, "author": None}]


def test_a_new_bare_paragraph_does_not_join_the_price():
    render = "<li><h2>{0}</h2><p>{2}</p></li>".format
    page = listing(THIRD, render).replace("</p>", "</p><p>Ships today</p>")
    assert records(learn_books(render), page)[0] == {"title": "Frankenstein", "price": "$6.95"}


def test_a_field_that_moved_far_is_found_by_its_own_class(wrapper):
    def render(title, author, price):
        deep = f'<div><div><div><p><span class="price">{price}</span></p></div></div></div>'
        return f'<li class="book">{deep}<h2>{title}</h2><span class="author">{author}</span></li>'

    page = listing(THIRD, render)
    for _ in range(3):  # The shape gets a stencil as it recurs.
        assert records(wrapper, page) == as_records(THIRD)


def test_a_class_that_is_there_twice_finds_nothing(wrapper):
    offers = '<div><div><div><i class="price">$1</i><i class="price">$2</i></div></div></div>'
    page = changed('<span class="price">$6.95</span>', offers)
    assert records(wrapper, page)[0]["price"] is None


def test_a_new_group_of_records_is_no_record_itself(wrapper):
    cards = [card(*book) for book in THIRD]
    group = f"<li><ul>{''.join(cards[2:])}</ul></li>"
    page = shell(f'<ul class="books">{"".join(cards[:2])}{group}</ul>')
    assert records(wrapper, page) == as_records(THIRD)


def test_a_list_in_a_record_goes_on_in_a_second_column():
    def render(title, author, price):
        words = "".join(f"<li>{word}</li>" for word in f"{title} {author}".split())
        return card(title, author, price).replace("</li>", f'<ul class="tags">{words}</ul></li>')

    page = listing(THIRD, render).replace("<li>Mary", '</ul><ul class="tags"><li>Mary')
    assert records(learn_books(render), page)[0]["tags"] == ["Frankenstein", "Mary", "Shelley"]


def test_look_alikes_are_told_apart_by_their_content_in_each_record_anew():
    def part(role, slot):
        fields = [Part(tag="b", classes=[role], text=slot)]
        return Part(tag="p", share=0.5, inside=f"#text .{role} b", children=fields)

    title = Part(tag="h2", text="title")
    children = [title, part("author", "author"), part("editor", "editor")]
    wrapper = learn_books()
    wrapper.data.template.children[0].children = children
    wrapper.data.fields = [Field(name=name, slot=name) for name in ("title", "author", "editor")]
    wrapper.data.locator.weights, wrapper.data.locator.own_classes = {"title": 1.0}, {}

    def render(title, role, name):
        return f'<li class="book"><h2>{title}</h2><p><b class="{role}">{name}</b></p></li>'

    page = listing([("Emma", "author", "Jane Austen"), ("Odes", "editor", "Ann Lee")], render)
    assert records(schemafilter.Wrapper(wrapper.data), page) == [
        {"title": "Emma", "author": "Jane Austen", "editor": None},
        {"title": "Odes", "author": None, "editor": "Ann Lee"},
    ]


def test_each_tbody_of_a_table_may_be_a_record():
    def render(title, author, price):
        return (
            f'<tbody><tr><td class="title">{title}</td></tr>'
            f'<tr><td><i class="author">{author}</i> <b class="price">{price}</b></td></tr></tbody>'
        )

    wrapper = learn_books(render, around="<table>{}</table>")
    found = records(wrapper, listing(THIRD, render, "<table>{}</table>"))
    assert [set(record.values()) for record in found] == list(map(set, THIRD))
