"""Names for the fields about which the page says little, and the clutter that stays out."""

import pytest

from sites import BOOKS, FIRST, SECOND, THIRD, learn, learn_books, listing, one_go, records, shell


def with_extra(extra):
    def render(title, author, price):
        number = 7 * len(title)
        return f"<li><h2>{title}</h2>{extra.format(who=author, number=number)}<p>{price}</p></li>"

    return records(learn_books(render), listing(THIRD, render))[0]


@pytest.mark.parametrize(
    ("markup", "name", "value"),
    [
        ('<div><a href="/users/{number}">{who}</a></div>', "author", "Mary Shelley"),
        ('<div><a href="/brand/{number}?user=1">{who}</a></div>', "brand", "Mary Shelley"),
        ('<div><i class="fa fa-eye"></i> {number}</div>', "views", "84"),
        ('<div class="bookauthor">{who}</div>', "author", "Mary Shelley"),
        ("<div>{number} минут</div>", "минут", "84 минут"),
        ("<div>{number} Review(s)</div>", "reviews", "84 Review(s)"),
        ('<div class="smallfont">{who}</div>', "field_2", "Mary Shelley"),
        ('<div>(<span class="votes">{number})</span></div>', "votes", "84"),
        ('<div class="rating">({number})</div>', "rating_count", "(84)"),
        ('<div class="note">{who} (<a href="/help">why?</a>)</div>', "note", "Mary Shelley"),
    ],
)
def test_name_and_value(markup, name, value):
    texts = {key: found for key, found in with_extra(markup).items() if not key.endswith("url")}
    assert texts == {"title": "Frankenstein", "price": "$6.95", name: value}


def test_a_count_that_has_not_varied_yet_is_kept():
    assert with_extra("<div>0 comments</div>")["comments"] == "0 comments"


@pytest.mark.parametrize("words", ["by", "Posted in", "Tags:"])
def test_a_label_without_its_value_is_no_badge(words):
    def render(title, author, price):
        line = f"<div><span>{words}</span></div>" if len(title) % 2 else ""
        return f"<li><h2>{title}</h2><p>{price}</p>{line}</li>"

    assert list(one_go(listing(BOOKS, render))[0]) == ["title", "price"]


def detail(book, content=""):
    return shell(f"{content}<p class='price'>{book[2]}</p><p class='author'>{book[1]}</p>")


def test_a_tab_before_the_heading_does_not_name_it():
    pages = [detail(one, f"<div><b>Overview</b><h1>{one[0]}</h1></div>") for one in FIRST]
    assert records(learn(*pages, records="page"), pages[0])[0]["title"] == "Walden"


def test_text_that_varies_is_kept_even_where_the_markup_says_menu():
    pages = [
        detail(one, f"<h1>{one[0]}</h1><div id='menu'><p class='category'>{other[1]}</p></div>")
        for one, other in zip(FIRST, SECOND, strict=True)
    ]
    pages[0] = pages[0].replace("<p class='category'>Jane Austen</p>", "")
    assert records(learn(*pages, records="page"), pages[1])[0]["category"] == "William Wordsworth"


def test_an_item_with_a_link_and_a_button_stays_in_its_list():
    def page(book, lines):
        first = f'<li><a href="/buy"><p>{lines[0]}</p></a><div><button>Add</button></div></li>'
        rest = "".join(f"<li><p>{line}</p></li>" for line in lines[1:])
        return detail(book, f'<h1>{book[0]}</h1><ul class="contents">{first}{rest}</ul>')

    lines = [f"{author} on {title}" for title, author, _ in BOOKS]
    pages = page(BOOKS[0], lines[:5]), page(BOOKS[1], lines[5:])
    assert lines[5:] in records(learn(*pages, records="page"), pages[1])[0].values()


def test_words_with_a_figure_are_a_name_and_its_value():
    def page(book, facts):
        rows = "".join(f"<li><span>{name}</span><em>{value}</em></li>" for name, value in facts)
        return detail(book, f"<h1>{book[0]}</h1><ul>{rows}</ul>")

    pages = (
        page(BOOKS[0], [("Width", "12cm"), ("Height", "19cm"), ("Weight", "240g")]),
        page(BOOKS[1], [("Depth", "4cm"), ("Margin", "2cm")]),
    )
    assert records(learn(*pages, records="page"), pages[1])[0]["items"] == [
        {"name": "Depth", "value": "4cm"},
        {"name": "Margin", "value": "2cm"},
    ]


def test_a_maker_that_all_the_pages_share_is_kept():
    pages = [detail(one, f"<h1>{one[0]}</h1><div class='brand'>Penguin</div>") for one in FIRST]
    assert records(learn(*pages, records="page"), pages[0])[0]["brand"] == "Penguin"


def test_what_follows_the_heading_outlasts_a_long_table_of_facts():
    def page(book):
        names = (first + second for first in "abcdefghij" for second in "klmnopqr")
        rows = "".join(f"<tr><th>Fact {name}</th><td>{name}{book[2]}</td></tr>" for name in names)
        return shell(f"<h1>{book[0]}</h1><div>{book[1]}</div><table>{rows}</table>")

    wrapper = learn(*map(page, FIRST), records="page")
    assert "Mary Shelley" in records(wrapper, page(THIRD[0]))[0].values()


def test_with_all_fields_a_label_leaves_its_name_to_its_value():
    def render(title, _, price):
        return f"<li><h2>{title}</h2><p><b>Our price:</b> <span>{price}</span></p></li>"

    record = one_go(listing(FIRST, render), all_fields=True)[0]
    assert record == {"title": "Walden", "our_price_label": "Our price:", "price": "$4.50"}


def test_a_rating_is_no_date():
    assert with_extra("<div>4.{number}/10</div>")["rating"] == "4.84/10"


def test_a_street_is_named_by_its_form():
    assert with_extra("<div>{number} Mill Lane</div>")["street_address"] == "84 Mill Lane"


def test_a_label_may_lack_its_colon_in_some_records():
    def render(title, author, price):
        label = "Shelf" + ":" * (len(title) % 2)
        return f"<li><h2>{title}</h2><p><b>{label}</b> {author}</p><p>{price}</p></li>"

    assert list(one_go(listing(BOOKS, render))[0]) == ["title", "price", "shelf"]


def test_a_region_that_never_varies_does_not_name_the_code_after_it():
    region = '<span class="region"><abbr>VT</abbr></span>'
    record = with_extra(f'<p>{region} <span class="postal-code">05{{number}}1</span></p>')
    assert (record["region"], record["postal_code"]) == ("VT", "05841")


def test_a_little_word_between_two_numbers_names_neither():
    record = with_extra('<p><b class="rating">4.{number}</b> from <b>{number}</b> votes</p>')
    assert (record["rating"], record["votes"]) == ("4.84", "84")


def test_a_table_keeps_no_column_that_a_reader_does_not_see(caplog):
    def row(title, author, price):
        hint = '<span class="sr-only">(opens a new tab)</span>'
        return (
            f"<tr><td><b>{title}</b> {hint}</td><td>{author}</td>"
            f'<td style="display:none">{author}</td><td><span>Notes</span></td><td>{price}</td>'
        )

    heads = "".join(f"<th>{one}</th>" for one in ("Title", "Author", "Author", "Notes", "Price"))
    rows = "".join(row(*book) for book in BOOKS)
    page = shell(f"<table><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>")
    assert list(one_go(page)[0]) == ["title", "author", "price"]
    assert "leaves out" not in caplog.text


def test_a_header_with_a_slash_names_the_two_values_of_its_cells():
    def table(books):
        rows = "".join(
            f"<tr><td>{price}<td>{title}<br><span>{author}</span>" for title, author, price in books
        )
        return shell(f"<table><tr><th>Price<th>Title/Writer{rows}</table>")

    record = records(learn(table(FIRST), table(SECOND)), table(THIRD))[0]
    assert record == {"price": "$6.95", "title": "Frankenstein", "writer": "Mary Shelley"}


def test_a_usual_name_goes_before_a_label_that_only_leads_in():
    record = with_extra("<p>Posted on: 3 May 19{number}</p>")
    assert record["date"] == "3 May 1984"
