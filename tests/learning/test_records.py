"""Records are what a person would keep: exact values, good names, a sensible order."""

import json

import pytest

from sites import (
    BOOKS,
    FIRST,
    SECOND,
    THIRD,
    as_records,
    card,
    in_order,
    learn,
    learn_books,
    listing,
    one_go,
    records,
    shell,
)  # fmt: skip


def first_record(render, **layout):
    return records(learn_books(render, **layout), listing(THIRD, render, **layout))[0]


def test_title_and_price_lead_and_boilerplate_is_left_out():
    def render(*book):
        return card(*book).replace("</li>", "<button>Add to basket</button></li>")

    assert in_order([first_record(render)]) == in_order(as_records(THIRD[:1]))


def test_all_fields_keeps_boilerplate_and_duplicates():
    def render(title, *rest):
        more = f'<div class="again">{title}</div><button>Buy</button></li>'
        return card(title, *rest).replace("</li>", more)

    page = listing(FIRST, render)
    assert list(one_go(page)[0].values()) == ["Walden", "$4.50", "Henry Thoreau"]
    everything = list(one_go(page, all_fields=True)[0].values())
    assert sorted(everything) == ["$4.50", "Buy", "Henry Thoreau", "Walden", "Walden"]


def test_one_page_is_enough_for_a_list():
    assert one_go(listing(BOOKS)) == as_records(BOOKS)


def test_a_table_is_named_by_its_header_and_an_empty_cell_is_null():
    page = shell("""<table>
      <thead><tr><th>Rank</th><th>Team name</th><th>Won</th><th>Lost</th></tr></thead>
      <tr><td>1</td><td>Rovers</td><td>9</td><td>9</td></tr>
      <tr><td>2</td><td>Wanderers</td><td></td><td>4</td></tr>
      <tr><td>3</td><td>Athletic</td><td>7</td><td>-2</td></tr>
      <tr><td>4</td><td>United</td><td>7</td><td></td></tr></table>""")
    assert in_order(one_go(page)) == in_order(
        [
            {"rank": "1", "team_name": "Rovers", "won": "9", "lost": "9"},
            {"rank": "2", "team_name": "Wanderers", "won": None, "lost": "4"},
            {"rank": "3", "team_name": "Athletic", "won": "7", "lost": "-2"},
            {"rank": "4", "team_name": "United", "won": "7", "lost": None},
        ]
    )


def test_a_cell_that_spans_rows_shifts_nothing():
    page = shell("""<table><tr><th>Shelf</th><th>Title</th><th>Price</th></tr>
      <tr><td rowspan="2">Essays</td><td>Walden</td><td>$4.50</td></tr>
      <tr><td>Nature</td><td>$3.10</td></tr>
      <tr><td rowspan="2">Novels</td><td>Emma</td><td>$5.00</td></tr>
      <tr><td>Ivanhoe</td><td>$6.20</td></tr></table>""")
    assert [(one["title"], one["price"]) for one in one_go(page)] == [
        ("Walden", "$4.50"), ("Nature", "$3.10"), ("Emma", "$5.00"), ("Ivanhoe", "$6.20"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ('<p itemprop="bookAuthor">{}</p>', "book_author"),
        ("<p>Written by: {}</p>", "author"),
        ("<p>Bound by: {}</p>", "bound_by"),
        ("<p><b>Translator</b> <span>{}</span></p>", "translator"),
        ('<p class="ProductCard__author-name text-sm">{}</p>', "author"),
        ('<p class="narrator">{}</p>', "narrator"),
        ('<p class="col-6 css-1x9z">{}</p>', "field_2"),
    ],
)
def test_a_field_takes_its_name_from_the_page(markup, name):
    record = first_record(
        lambda title, author, _: f"<li><h2>{title}</h2>{markup.format(author)}</li>"
    )
    assert record == {"title": "Frankenstein", name: "Mary Shelley"}


def test_a_field_is_named_by_matching_json_ld():
    def page(title, author, price):
        data = json.dumps({"@type": "Book", "name": title, "illustrator": {"name": author}})
        script = f'<script type="application/ld+json">{data}</script>'
        return shell(f"<h1>{title}</h1><div>{author}</div><p>{price}</p>", script)

    assert one_go(page(*BOOKS[0]), page(*BOOKS[1]))[0] == {
        "name": "Walden", "price": "$4.50", "illustrator": "Henry Thoreau",
    }  # fmt: skip


def test_a_field_is_named_by_its_kind_of_value():
    def render(title, author, price):
        return f"<li><h2>{title}</h2><p>{price}</p><div>May {len(author)}, 2020</div></li>"

    assert first_record(render) == {
        "title": "Frankenstein",
        "price": "$6.95",
        "date": "May 12, 2020",
    }


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ("Price: {}", "$6.95"),
        ("<b>Price</b>: {}", "$6.95"),
        ("from {} each", "from $6.95 each"),
        ("\n  {}\u00a0\u200b <script>track()</script><style>p{{}}</style>", "$6.95"),
        ('{} <span style="display: none">internal 17</span>', "$6.95"),
        ('<span class="sr-only">Now only</span> {}', "$6.95"),
    ],
)
def test_a_value_is_the_text_without_its_label(markup, value):
    def render(title, _, price):
        return f'<li><h2>{title}</h2><p class="price">{markup.format(price)}</p></li>'

    assert first_record(render) == {"title": "Frankenstein", "price": value}


@pytest.mark.parametrize("markup", ["<span>$</span>{}.{}", "<i>$</i><b>{}</b><sup>.{}</sup>"])
def test_a_currency_sign_in_its_own_element_stays(markup):
    def render(title, _, price):
        return f"<li><h2>{title}</h2><p>{markup.format(*price[1:].split('.'))}</p></li>"

    assert first_record(render) == {"title": "Frankenstein", "price": "$6.95"}


def test_highlights_and_links_do_not_break_a_sentence():
    sentences = [
        "A <b>quiet</b> year by a pond.",
        'Life in <a href="/town">a small town</a>, told in <b>quiet</b> detail.',
        "<b>Quiet</b> greed in the capital.",
        "One captain against one whale.",
        "Second chances, <em>late</em> and <b>quiet</b>",
    ]
    books = [(title, text) for (title, _, _), text in zip(BOOKS, sentences, strict=False)]
    page = listing(
        books, lambda title, text: f'<li><h2>{title}</h2><p class="summary">{text}</p></li>'
    )
    assert [one["summary"] for one in one_go(page)] == [
        "A quiet year by a pond.",
        "Life in a small town, told in quiet detail.",
        "Quiet greed in the capital.",
        "One captain against one whale.",
        "Second chances, late and quiet",
    ]


def test_a_collapsed_section_is_content():
    def page(title, author, _):
        tab = (
            f'<div class="tab" hidden><p class="summary">All about {title} and {author}.</p></div>'
        )
        return shell(f"<h1>{title}</h1>{tab}")

    first = one_go(page(*BOOKS[0]), page(*BOOKS[1]))[0]
    assert list(first.values()) == ["Walden", "All about Walden and Henry Thoreau."]


def test_equal_records_and_equal_values_all_stay():
    books = [BOOKS[0], BOOKS[0], *((title, author, "$4.50") for title, author, _ in BOOKS[1:4])]
    assert one_go(listing(books)) == as_records(books)


@pytest.mark.parametrize(
    ("head", "options", "site"),
    [
        ('<base href="https://a.example/x/">', {}, "https://a.example/x/"),
        ('<link rel="canonical" href="https://b.example/list">', {}, "https://b.example/"),
        ("", {"base_url": "https://c.example/y/"}, "https://c.example/y/"),
        ("", {}, ""),
    ],
)
def test_links_and_lazy_images_are_absolute(head, options, site):
    def render(title, *_):
        image = f'<img src="data:image/gif;base64,R0" data-src="i/{title[:3]}.jpg">'
        return f'<li>{image}<a href="b/{title[:3]}">{title}</a></li>'

    found = one_go(listing(FIRST, render, head=head), **options)
    assert in_order(found[:1]) == [
        [("title", "Walden"), ("url", f"{site}b/Wal"), ("image", f"{site}i/Wal.jpg")]
    ]


def test_repeats_inside_a_record_are_lists():
    tags = [["pond", "essay"], ["town"], [], ["sea", "whale", "epic"]]

    def render(book, names):
        spans = " ".join(f'<span class="tag">{name}</span>' for name in names)
        return card(*book).replace("</li>", f"<div>{spans}</div></li>")

    assert [one["tags"] for one in one_go(listing(zip(FIRST, tags, strict=True), render))] == tags


def test_the_parts_of_a_line_of_ingredients_stay_together():
    def page(title, *lines):
        item = '<li><span class="amount">{}</span> <span class="name">{}</span></li>'
        items = "".join(item.format(*line) for line in lines)
        return shell(f'<h1>{title}</h1><ul class="ingredients">{items}</ul>')

    found = one_go(
        page("Scones", ("200 g", "flour"), ("", "salt"), ("50 g", "butter")),
        page("Custard", ("4", "eggs"), ("1 l", "milk")),
        records="page",
    )
    assert found[0]["ingredients"] == ["200 g flour", "salt", "50 g butter"]


@pytest.mark.parametrize(
    ("record", "around"),
    [
        ("<tr><td><a>{}</a></td></tr><tr><td><i>{}</i> <b>{}</b></td></tr>", "<table>{}</table>"),
        (
            "<tr><td><a>{}</a></td><td>{}</td></tr><tr><td colspan=2>{}</td></tr>",
            "<table>{}</table>",
        ),
        (
            "<tr><td><h3>{}</h3></td></tr><tr><td><i>{}</i> <tt>{}</tt></td></tr>",
            "<table>{}</table>",
        ),
        ("<dt>{}</dt><dd><i>{}</i> <b>{}</b></dd>", "<dl>{}</dl>"),
        ("<h3>{}</h3><p>{}</p><div>{}</div><hr>", "<div>{}</div>"),
        ("<a>{}</a><br>{}<br>{}<br><br>", "<div>{}</div>"),
    ],
)
def test_a_record_may_span_siblings(record, around):
    wrapper = learn_books(record.format, around=around)
    found = records(wrapper, listing(THIRD, record.format, around))
    assert [sorted(one.values()) for one in found] == [sorted(book) for book in THIRD]


@pytest.mark.parametrize(
    ("around", "row", "cell"),
    [("<table>{}</table>", "<tr>{}</tr>", "td"), ("{}", '<div class="row">{}</div>', "div")],
)
def test_a_record_may_be_one_cell_of_a_grid(around, row, cell):
    cells = [card(*book).replace("li", cell, 1).replace("/li", f"/{cell}") for book in BOOKS[:11]]
    rows = "".join(row.format("".join(cells[at : at + 3])) for at in range(0, 11, 3))
    assert one_go(shell(around.format(rows))) == as_records(BOOKS[:11])


def test_a_list_that_is_partly_wrapped_stays_whole():
    more = "".join(card(*book) for book in BOOKS[1:6])
    page = shell(f'<div>{card(*BOOKS[0])}<div class="more">{more}</div></div>')
    assert one_go(page) == as_records(BOOKS[:6])


def test_a_brand_that_recurs_is_data_and_no_label():
    phones = [(brand, f"Model {n}") for n, brand in enumerate(["Acme"] * 4 + ["Bolt"] * 4)]
    render = "<li><span>{}<br>{}</span></li>".format
    wrapper = learn(listing(phones[::2], render), listing(phones[1::2], render))
    found = records(wrapper, listing([("Core", "Model X"), ("Dyno", "Model Y")], render))
    assert [sorted(one.values()) for one in found] == [["Core", "Model X"], ["Dyno", "Model Y"]]


def test_a_value_is_one_field_whether_or_not_it_is_a_link():
    def render(title, author, price):
        return card(title, f'<a href="#">{author}</a>' if len(title) % 2 else author, price)

    assert one_go(listing(FIRST, render), listing(SECOND, render)) == as_records(FIRST + SECOND)


def test_a_bold_header_row_and_a_total_are_no_records():
    header = "<tr><td><b>Book</b></td><td><b>Writer</b></td><td><b>Cost</b></td></tr>"
    total = '<tr><td colspan="2">Total</td><td>$99.00</td></tr>'
    row = "<tr><td>{}</td><td>{}</td><td>{}</td></tr>".format
    found = one_go(listing(BOOKS, row, f"<table>{header}{{}}{total}</table>"))
    assert found == [{"book": title, "writer": by, "cost": price} for title, by, price in BOOKS]


def test_a_sale_price_is_the_price_and_the_struck_one_is_apart():
    def render(number, book):
        price = f"<del>$2{number}.00</del> <ins>{book[2]}</ins>" if number % 3 == 0 else book[2]
        return f'<li><h2>{book[0]}</h2><p class="price">{price}</p></li>'

    found = one_go(listing(enumerate(BOOKS), render))
    assert len(found) == 12
    assert found[:2] == [
        {"title": "Walden", "price": "$4.50", "old_price": "$20.00"},
        {"title": "Middlemarch", "price": "$9.99", "old_price": None},
    ]


def test_a_gallery_without_text_is_a_list():
    found = one_go(listing(BOOKS, '<li><a href="/{0}"><img src="/{0}.jpg"></a></li>'.format))
    assert found[0] == {"url": "/Walden", "image": "/Walden.jpg"}


def test_a_list_under_two_headings_is_one_list():
    first, second = ("".join(card(*book) for book in half) for half in (BOOKS[:6], BOOKS[6:]))
    more = f"<section><h2>More</h2><div><ol>{second}</ol></div></section>"
    found = one_go(shell(f"<h2>Fiction</h2><ul>{first}</ul>{more}"))
    assert [one.pop("section") for one in found] == ["Fiction"] * 6 + ["More"] * (len(BOOKS) - 6)
    assert found == as_records(BOOKS)


def test_a_fact_that_never_varies_is_kept():
    def render(*book):
        return card(*book).replace("</li>", '<p class="availability">In stock</p></li>')

    assert first_record(render)["availability"] == "In stock"


def test_paragraphs_in_varying_number_are_one_field():
    pages = [
        shell(f"<h1>{title}</h1><div>{''.join(f'<p>{text}</p>' for text in texts)}</div>")
        for title, texts in [
            ("Walden", ["A year by a pond.", "It took the author ten years to write it down."]),
            ("Emma", ["A matchmaker errs.", "It was the last to be printed in her life.", "Good."]),
        ]
    ]
    assert [len(list(one.values())[1]) for one in one_go(*pages, records="page")] == [2, 3]


def test_every_cell_of_a_long_grid_is_read():
    books = [(f"{title} {n}", author, price) for n in range(5) for title, author, price in BOOKS]
    cells = [card(*book).replace("<li ", "<td ").replace("</li>", "</td>") for book in books]
    rows = "".join(f"<tr>{''.join(cells[at : at + 3])}</tr>" for at in range(0, len(cells), 3))
    assert one_go(shell(f"<table>{rows}</table>")) == as_records(books)


def test_a_title_is_one_field_though_some_records_have_it_in_an_inner_list():
    def render(title, author, price):
        at = BOOKS.index((title, author, price))
        heading = f'<h2 class="name">{title}</h2>'
        rows = [f"<i>Shelf {at}{n}</i><b>Box {n}{at}</b>" for n in range(2 + at % 3)]
        rows[0] = heading * (at % 2) + rows[0]
        copies = "".join(f'<div class="row">{row}</div>' for row in rows)
        return (
            f'<li class="book">{heading * (1 - at % 2)}<div class="copies">{copies}</div>'
            f'<a href="/b/{at}">{author}</a> <span class="price">{price}</span></li>'
        )

    found = records(learn_books(render), listing(THIRD, render))
    assert [one["title"] for one in found] == [title for title, _, _ in THIRD]
