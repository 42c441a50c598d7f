"""Decisions say how sure they are, and a plugin's feature can change each of them."""

import logging
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

import schemafilter
from schemafilter import Change, Feature, Instance, Kind, Pass, hookimpl
from schemafilter.testing import check_feature
from sites import BOOKS, FIRST, SECOND, as_records, card, learn, listing, one_go, shell

STORES = [("Leeds", "555-0103"), ("York", "555-0113"), ("Bath", "555-0123")]
TABLE = "".join(f"<tr><td>{town}</td><td>{phone}</td></tr>" for town, phone in STORES)
SHOP = listing(BOOKS, around=f'<h1>Books</h1><ul class="books">{{}}</ul><table>{TABLE}</table>')


def having(*features, passes=()):
    plugin = SimpleNamespace(
        __name__="mine",
        register_features=hookimpl(lambda: list(features)),
        register_passes=hookimpl(lambda: list(passes)),
    )
    return schemafilter.load_plugins([plugin])


def two_lists(head=""):
    """Nothing in the markup says which of the two matters."""
    books = "".join(card(*book) for book in BOOKS[:6])
    talks = "".join(
        f'<div class="talk"><p><i>{who}</i></p><h3><q>{title}</q></h3><b>{price}</b></div>'
        for title, who, price in BOOKS[6:]
    )
    return shell(f'<ul class="books">{books}</ul><section>{talks}</section>', head)


def test_a_plain_list_is_no_guess(caplog):
    wrapper = learn(SHOP)
    assert "Not sure" not in caplog.text
    assert wrapper.confidence > 0.8
    assert [one.question for one in wrapper.decisions] == ["which list", "list or page"]


def test_a_close_choice_names_its_rival_and_the_flag_that_picks_it(caplog):
    wrapper = learn(two_lists())
    [warning, *_] = [one.getMessage() for one in caplog.records if one.levelno == logging.WARNING]
    assert warning.startswith("Not sure which list")
    assert "Its rival is 6 of" in warning and warning.endswith("Try: --region 2")
    assert wrapper.confidence < 0.8


def test_a_list_that_the_user_picked_is_no_guess(caplog):
    assert learn(two_lists(), region=2).confidence == 1
    assert "Not sure" not in caplog.text


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--strict",), 1)])
def test_a_doubt_is_heard_through_quiet_and_fails_only_when_strict(tmp_path, flags, code):
    (tmp_path / "1.html").write_text(two_lists())
    command = [sys.executable, "-m", "schemafilter", "extract", tmp_path, "-q", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stdout.splitlines())) == (code, 6)
    assert done.stderr.startswith("Not sure")


def test_show_and_the_report_give_the_features_that_decided(tmp_path):
    decision = learn(SHOP, output=tmp_path / "w.json", report=tmp_path / "r.html").decisions[0]
    assert "a list of 12" in str(decision)
    assert decision.features[0] in str(decision)
    assert str(decision) in str(schemafilter.show(tmp_path / "w.json"))
    assert str(decision) in (tmp_path / "r.html").read_text()


def test_a_feature_picks_the_list():
    rows = Feature("rows", lambda one: one.records[0].nodes[0].tag == "tr", "region", weight=20)
    assert [tuple(one.values()) for one in one_go(SHOP, registry=having(rows))] == STORES
    assert learn(SHOP, registry=having(rows)).decisions[0].features[0] == "rows"


def test_a_pass_picks_the_list_by_naming_it_records():
    def prefer_stores(context):
        for one in context.sources[0].root.walk():
            if one.kind is Kind.SET and one.instances[0].nodes[0].tag == "tr":
                one.name = "records"
                yield Change("rename", (one.id,), (one.id,), "the stores are wanted")

    found = one_go(SHOP, registry=having(passes=[Pass("stores", prefer_stores)]))
    assert [tuple(one.values()) for one in found] == STORES


@pytest.mark.parametrize(
    "kind", [{"of": "record", "weight": -1}, {"of": "subtree", "spread": 0.05, "weight": 5}]
)
def test_a_feature_drops_items_whose_markup_is_that_of_the_others(kind):
    def render(title, author, price):
        note = "Paid for" if title in paid else f"{len(title)} left"
        return card(title, author, price).replace("</li>", f'<p class="note">{note}</p></li>')

    paid = [title for title, *_ in BOOKS[1::4]]
    feature = Feature("paid", lambda one: "Paid for" in one.text, **kind)
    assert len(one_go(listing(BOOKS, render))) == 12
    found = one_go(listing(BOOKS, render), registry=having(feature))
    assert [one["title"] for one in found] == [title for title, *_ in BOOKS if title not in paid]


def test_a_feature_drops_a_field():
    money = Feature("money", lambda leaf: leaf.values[0].startswith("$"), "field", weight=-1)
    assert list(one_go(listing(BOOKS), registry=having(money))[0]) == ["title", "author"]


def test_a_feature_picks_the_title():
    who = Feature("who", lambda leaf: "author" in leaf.element.classes, "title", weight=20)
    assert one_go(listing(BOOKS), registry=having(who))[0]["title"] == "Henry Thoreau"


def test_a_feature_restyles_the_names():
    capital = Feature("capital", lambda name: name[0].isupper(), "name")
    assert list(one_go(listing(BOOKS), registry=having(capital))[0]) == ["Title", "Price", "Author"]


def test_the_built_in_features_of_decisions_cope_with_any_page():
    registry = schemafilter.load_plugins()
    for feature in (*registry.features_of("region"), *registry.features_of("field")):
        check_feature(feature)


def test_without_the_features_plugin_the_tree_still_decides():
    registry = schemafilter.load_plugins(disabled=["features"])
    assert one_go(SHOP, registry=registry) == as_records(BOOKS)


def test_a_short_list_under_the_heading_beats_a_long_menu_that_nothing_marks():
    menu = "".join(
        f'<li><a href="/{word}{n}">{word.title()} {kind}</a></li>'
        for n, kind in enumerate(["care", "unit", "team", "help"])
        for word in "heart lung skin bone eye ear child sleep blood mind".split()
    )
    places = [f"{town} Memorial Hospital, main campus" for town in ("Leeds", "York", "Bath", "Ely")]
    items = "".join(
        f'<li><a href="/sites/all/{n}/x">{one}</a></li>' for n, one in enumerate(places)
    )
    page = (
        f"<title>Our sites</title><div class=a><ul class=b>{menu}</ul></div>"
        f"<div><h1>Our sites</h1><ol>{items}</ol></div><p>Open every day.</p>"
    )
    assert [one["title"] for one in one_go(page)] == places


def test_the_records_own_link_is_url_even_if_the_title_is_no_link():
    def render(title, *_):
        return f'<li><h2>{title}</h2><p><a href="/files/{title[-5:]}.pdf">PDF</a></p></li>'

    assert one_go(listing(FIRST, render))[0] == {"title": "Walden", "url": "/files/alden.pdf"}


@pytest.mark.parametrize(
    ("classes", "elsewhere", "name"),
    [
        ("imprint", "", "imprint"),
        ("teal", '<p class="teal">a</p><b class="teal">b</b><i class="teal">c</i>', "field_2"),
        ("leading-none", '<p class="leading-5">Welcome</p>', "field_2"),
        ("imprint teal", '<p class="teal">a</p><b class="teal">b</b>', "imprint"),
    ],
)
def test_a_class_names_a_field_only_if_it_is_not_used_for_style(classes, elsewhere, name):
    def render(title, author, _):
        return f'<li><h2>{title}</h2><div class="{classes}">{author}</div></li>'

    page = listing(FIRST, render, around=f"<div>{elsewhere}</div><ul>{{}}</ul>")
    assert list(one_go(page, records="list")[0]) == ["title", name]


def test_a_crowded_page_keeps_its_main_facts_and_says_what_it_left_out(caplog):
    def page(title, author, price):
        teasers = "".join(
            f'<div id="box{a}{b}"><h5 class="{a}{b}">Read on {a}{b}{title[::-1]}</h5></div>'
            for a in "abcdefgh"
            for b in "klmnopq"
        )
        facts = f'<h1>{title}</h1><p class="author">{author}</p><p class="price">{price}</p>'
        return shell(f"{facts}<aside>{teasers}</aside>")

    pages = [page(*book) for book in SECOND]
    with caplog.at_level(logging.INFO, "schemafilter"):
        record = one_go(*pages, records="page")[0]
    assert list(record)[:3] == ["title", "price", "author"]
    assert len(record) <= 30
    assert len(one_go(*pages, records="page", all_fields=True)[0]) > 50
    assert "are not wanted. Try: --all-fields" in caplog.text


STYLES = "<style>section { display: none }</style>"


@pytest.mark.parametrize("page", [SHOP.replace("</head>", f"{STYLES}</head>"), two_lists()])
def test_auto_starts_no_browser_for_a_clear_choice_or_a_page_without_styles(page):
    assert not learn(page, visual="auto").data.learned.boxes


@pytest.mark.browser
@pytest.mark.parametrize(("hidden", "first"), [("section", "Walden"), (".books", "Jane Eyre")])
def test_auto_settles_a_close_choice_by_what_a_visitor_sees(hidden, first):
    page = two_lists(STYLES.replace("section", hidden))
    assert first in one_go(page, visual="auto")[0].values()


@pytest.mark.browser
def test_a_price_that_a_style_sheet_strikes_out_is_the_old_one():
    def render(title, _, price):
        return f'<li><h2>{title}</h2><p class="a">$9{price[1:]}</p><p class="b">{price}</p></li>'

    page = listing(FIRST, render, head="<style>.a { text-decoration: line-through }</style>")
    assert one_go(page, visual="on")[0] == {
        "title": "Walden",
        "price": "$4.50",
        "old_price": "$94.50",
    }


def table(headers, row):
    head = "".join(f"<th>{one}</th>" for one in headers)
    rows = "".join(f"<tr>{row.format(*book, n=n)}</tr>" for n, book in enumerate(BOOKS))
    return shell(f"<table>{f'<tr>{head}</tr>' * bool(head)}{rows}</table>")


def test_a_header_that_says_title_in_another_language_is_title():
    page = table(["Título", "Preço"], '<td><a href="/b/{n}">{0}</a></td><td>{2}</td>')
    assert one_go(page)[0] == {"title": "Walden", "preço": "$4.50", "url": "/b/0"}


def test_headers_that_each_cell_repeats_for_phones_are_no_fields():
    cell = '<td><span class="tag">{}</span><div>{{{}}}</div></td>'.format
    page = table(["Book", "Writer"], cell("Book", 0) + cell("Writer", 1))
    assert one_go(page)[0] == {"book": "Walden", "writer": "Henry Thoreau"}


def test_a_column_that_does_not_vary_does_not_name_the_next():
    page = table([], "<td>{0}</td><td>Main library</td><td>2024-03-1{n}</td>")
    assert "main_library" not in one_go(page)[0]


def rewriting(change):
    def run(context):
        for one in context.sources[0].root.walk():
            if one.kind is Kind.BASIC and one.values[0].startswith("$"):
                one.instances = [
                    Instance(old.page, old.nodes, old.parent, text=change(old.text))
                    for old in one.instances
                ]
                yield Change("convert", (one.id,), (one.id,), "house style")

    return having(passes=[Pass("mine", run, after=("nonset-filtration",))])


def test_a_sign_that_a_pass_cuts_off_is_cut_off_new_pages_too():
    wrapper = learn(listing(FIRST), registry=rewriting(lambda text: text[1:]))
    assert [one["price"] for one in wrapper.extract(html=listing(SECOND))] == [
        price[1:] for _, _, price in SECOND
    ]


def test_a_rewriting_that_a_wrapper_cannot_repeat_is_named(caplog):
    learn(listing(FIRST), registry=rewriting(lambda text: f"USD {text[1:]}"))
    assert "which a wrapper cannot repeat" in caplog.text


def test_a_link_that_stands_somewhere_else_in_each_record_is_still_its_url():
    places = [
        '<p>See <a href="/n/{0}">notice {0}</a> for the details.</p>',
        '<p>The details follow.</p><ul><li><a href="/n/{0}">Notice {0}</a></li></ul>',
        '<div><b><a href="/n/{0}">Notice {0}</a></b> has the details.</div>',
        '<p>The details</p><p>are in <i><a href="/n/{0}">{0}</a></i></p>',
    ]
    rows = "".join(
        f"<tr><td>{n + 1} May 2024</td><td>{title}</td><td>{places[n % 4].format(n)}</td></tr>"
        for n, (title, _, _) in enumerate(BOOKS)
    )
    html = shell(f"<table><tr><th>Date</th><th>Act</th><th>Text</th></tr>{rows}</table>")
    assert [one["url"] for one in learn(html).extract(html=html)] == [
        f"/n/{n}" for n in range(len(BOOKS))
    ]


def test_the_pages_of_a_catalogue_are_lists_though_each_has_its_own_heading():
    pages = [
        listing(books * 3, around=f"<h1>{name}</h1><p>{words}</p><ul class='books'>{{}}</ul>")
        for books, name, words in [
            (FIRST, "Novels", "Long stories for long evenings."),
            (SECOND, "Essays", "Short pieces on all that matters."),
        ]
    ]
    assert learn(*pages).data.records == "list"


def test_a_link_that_the_record_also_spells_out_is_still_its_url():
    items = "".join(
        f'<li><h3><a href="https://example.org/b/{n}">{title}</a></h3>'
        f"<p>{who}</p><cite>https://example.org/b/{n}</cite></li>"
        for n, (title, who, _) in enumerate(BOOKS)
    )
    wrapper = learn(shell(f"<ul>{items}</ul>"))
    assert not next(one for one in wrapper.data.fields if one.name == "url").select


def test_a_button_that_half_the_records_have_is_not_their_title():
    calls = ["Find a shop", "", "Order by post", "", "Find a shop", ""] * 2
    buttons = [call and f"<a href=/call><b>{call}</b></a>" for call in calls]
    items = "".join(
        f"<li><div>{button}</div><p>{title}</p><i>{price}</i></li>"
        for button, (title, _, price) in zip(buttons, BOOKS, strict=False)
    )
    html = shell(f"<ul>{items}</ul>")
    assert learn(html, records="list").extract(html=html)[0]["title"] == BOOKS[0][0]


def test_a_day_and_its_hour_in_one_text_are_two_columns_when_both_are_asked_for():
    talks = "".join(
        f"<li><h3>{title}</h3><p>{day} May 2026 | {day}:30</p></li>"
        for day, (title, *_) in enumerate(BOOKS[:6], 14)
    )
    first = one_go(shell(f"<h1>Talks</h1><ul>{talks}</ul>"), fields="title,date,time")[0]
    assert first == {"title": "Walden", "date": "14 May 2026", "time": "14:30"}


def test_several_links_are_never_joined_into_one_address():
    def group(letter):
        links = "".join(f'<a href="/{letter}/{n}">{letter}{"aeiou"[n]}ns</a>' for n in range(4))
        return f'<div class="group"><h2>{letter}</h2>{links}</div>'

    page = shell("".join(map(group, "BCDFG")))
    found = one_go(page, fields="title,url", examples={"title": "C"})
    assert all(re.fullmatch(r"/[B-G]/\d", record["url"]) for record in found)
