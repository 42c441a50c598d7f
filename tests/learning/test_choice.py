"""Which list holds the records, or whether each page is one."""

import logging
import re

import pytest

import schemafilter
from sites import BOOKS, FIRST, SECOND, as_records, card, learn, listing, one_go, records, shell

EVENTS = "".join(
    f"<li><b>Reading by {author}</b> <i>May {day}</i></li>"
    for day, (_, author, _) in enumerate(BOOKS[:5], 1)
)
WITH_SIDEBAR = listing(BOOKS, around=f'<aside><ul>{EVENTS}</ul></aside><ul class="books">{{}}</ul>')


def detail(title, author, price):
    related = "".join(f'<li><a href="/{t}">{t}</a></li>' for t, _, _ in BOOKS if t < title)
    return shell(
        f'<h1>{title}</h1><p class="author">{author}</p><p class="price">{price}</p>'
        f'<p class="summary">{author} wrote {title} over many years, and it has been in print ever'
        f' since. Readers still argue about its ending.</p><ul class="related">{related}</ul>'
    )


def test_the_main_list_wins_and_the_choice_is_explained(caplog):
    with caplog.at_level(logging.INFO, "schemafilter"):
        assert one_go(WITH_SIDEBAR) == as_records(BOOKS)
    assert "a list of 12 (li.book)" in caplog.text
    assert "--region" in caplog.text
    assert "--records page" in caplog.text


def test_region_picks_another_list():
    with pytest.raises(schemafilter.InputError) as listed:
        learn(WITH_SIDEBAR, region=99)
    number = int(re.search(r'--region (\d): \d+ of [^"]*"Reading by .*May', str(listed.value))[1])
    first = one_go(WITH_SIDEBAR, region=number)[0]
    assert number > 1 and (first["title"], first["date"]) == ("Reading by Henry Thoreau", "May 1")


def test_a_region_that_is_not_there_lists_those_that_are():
    with pytest.raises(
        schemafilter.InputError, match=r"no region 99(?s:.*)--region 1: 12 of li.book"
    ):
        learn(WITH_SIDEBAR, region=99)


def test_detail_pages_are_one_record_each(caplog):
    with caplog.at_level(logging.INFO, "schemafilter"):
        found = one_go(detail(*BOOKS[0]), detail(*BOOKS[1]))
    assert [(one["title"], one["price"]) for one in found] == [
        ("Walden", "$4.50"), ("Middlemarch", "$9.99"),
    ]  # fmt: skip
    assert "Each page looks like one record" in caplog.text


def test_a_lone_detail_page_is_one_record():
    [record] = one_go(detail(*BOOKS[0]))
    assert (record["title"], record["price"]) == ("Walden", "$4.50")


def test_a_lone_detail_page_gives_its_text_on_request():
    assert one_go(detail(*BOOKS[0]), records="page")[0]["price"] == "$4.50"


@pytest.mark.parametrize("copies", [1, 2])
def test_an_empty_shell_points_to_capture(copies):
    page = '<html><body><div id="root">Loading…</div><script src="app.js"></script></body></html>'
    with pytest.raises(schemafilter.InputError, match=r"empty shell.*schemafilter capture"):
        learn(*[page] * copies)


def test_a_page_given_twice_is_still_a_list():
    assert one_go(listing(FIRST), listing(FIRST)) == as_records(FIRST) * 2


def test_the_same_list_on_two_pages_is_still_a_list():
    pages = [listing(BOOKS).replace("Open every day.", f"Page made in {n} ms") for n in (3, 7)]
    assert one_go(*pages) == as_records(BOOKS) * 2


def test_a_page_without_results_may_be_among_the_learned_ones():
    pages = listing(FIRST), shell("<p>No results.</p>"), listing(SECOND)
    assert one_go(*pages) == as_records(FIRST + SECOND)


def test_an_example_picks_the_list_the_fields_and_their_names():
    wrapper = learn(WITH_SIDEBAR, examples={"when": "May 2", "what": "reading by George Eliot"})
    first = records(wrapper, WITH_SIDEBAR)[0]
    assert (first["when"], first["what"]) == ("May 1", "Reading by Henry Thoreau")


def test_an_example_of_a_detail_page_gives_one_record_a_page():
    pages = detail(*BOOKS[0]), detail(*BOOKS[1])
    assert one_go(*pages, fields="book,cost", examples={"book": "Walden", "cost": "$4.50"}) == [
        {"book": "Walden", "cost": "$4.50"}, {"book": "Middlemarch", "cost": "$9.99"},
    ]  # fmt: skip


def test_an_example_that_is_on_no_page_gets_the_nearest_values():
    with schemafilter.doubts_raised() as doubts:
        learn(listing(FIRST), examples={"title": "Waldon"})
    assert "no record has 'Waldon'. Nearest: 'Walden'" in str(doubts[0])


def test_look_alikes_in_a_side_box_stay_out():
    side = card(*BOOKS[9]) + card(*BOOKS[10])
    around = f'<div><ul>{{}}</ul></div><div class="related"><ul>{side}</ul></div>'
    pages = listing(FIRST, around=around), listing(SECOND, around=around)
    assert one_go(*pages) == as_records(FIRST + SECOND)


def mixed(other):
    """Books, with another kind of item after every second one."""
    rows = [card(*book) + (other.format(*book) if at % 2 else "") for at, book in enumerate(BOOKS)]
    return shell(f"<ul>{''.join(rows)}</ul>")


def test_two_kinds_of_result_in_one_list_are_all_records():
    found = one_go(
        mixed('<li class="talk"><div><h3><i>On {0}</i></h3><p><q>{1} speaks</q></p></div></li>')
    )
    assert [one["title"] for one in found[:4]] == [
        "Walden",
        "Middlemarch",
        "On Middlemarch",
        "The Gilded Age",
    ]
    assert len(found) == 18


def test_sponsored_items_in_the_list_are_no_records():
    advert = '<li class="x"><small>Sponsored</small><h3><i>Not {0}</i></h3><q>{1} sells</q></li>'
    assert one_go(mixed(advert)) == as_records(BOOKS)


@pytest.mark.parametrize("surcharge", ["", "1"])
def test_pages_that_share_records_are_still_lists(surcharge):
    later = [
        (title, author, price.replace("$", f"${surcharge}")) for title, author, price in BOOKS[1:7]
    ]
    assert one_go(listing(BOOKS[:6]), listing(later)) == as_records(BOOKS[:6] + later)


def test_sellers_that_recur_are_data_and_no_labels():
    def render(title, *rest):
        offer = '<li class="offer"><b>{} Books</b> <i>${}.00</i></li>'.format
        offers = [offer(BOOKS[(len(title) + n) % 12][1], n + 3) for n in range(2 + len(title) % 4)]
        return card(title, *rest).replace("</li>", f"<ul>{''.join(offers)}</ul></li>")

    assert [len(one["offers"]) for one in one_go(listing(BOOKS[:6], render))] == [4, 5, 4, 3, 4, 5]


def test_pages_with_a_heading_each_and_plain_lines_are_one_record_each():
    def page(book, others):
        steps = "".join(
            f"<li>Read {title} by {author}, slowly.</li>" for title, author, _ in others
        )
        return shell(f"<h1>{book[0]}</h1><p>{book[2]}</p><p>{book[1] * 9}</p><ol>{steps}</ol>")

    assert len(one_go(page(BOOKS[0], BOOKS[2:7]), page(BOOKS[1], BOOKS[7:]))) == 2
