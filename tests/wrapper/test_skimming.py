"""Boilerplate that earlier pages had is not parsed again, and no record is any different for it."""

import random

import pytest

import schemafilter
from schemafilter.pages.boilerplate import hollow_out, shared_blocks
from sites import BOOKS, FIRST, SECOND, THIRD, as_records, card, learn, records

LINKS = "".join(f'<a class="link" href="/shelf/{n}">Shelf {n}</a> ' for n in range(12))
MENU = f'<div class="menu">{LINKS}</div>'
SCRIPT = f"<script>var shelves = [{', '.join(map(str, range(120)))}];</script>"
FOOTER = f"<footer><p>Open every day.</p>{LINKS}</footer>"


def page(books, before=MENU, after=FOOTER, render=card):
    cards = "".join(render(*book) for book in books)
    return f'{SCRIPT}<h1>Books</h1>{before}<div><ul class="books">{cards}</ul></div>{after}'


def warmed_up(**layout):
    wrapper = learn(page(FIRST, **layout), page(SECOND, **layout))
    for books in (FIRST, SECOND) * 6:
        assert records(wrapper, page(books, **layout)) == as_records(books)
    return wrapper


def without_blocks(wrapper, html):
    return hollow_out(html.encode(), wrapper._skimmer.blocks)[0].decode()


def test_what_pages_share_is_left_out_of_the_next():
    wrapper = warmed_up()
    shortened = without_blocks(wrapper, page(THIRD))
    assert "Shelf" not in shortened and "shelves" not in shortened
    assert records(wrapper, page(THIRD)) == as_records(THIRD)


def test_the_same_page_over_and_over_is_no_boilerplate():
    wrapper = learn(page(FIRST), page(SECOND))
    for _ in range(20):
        assert records(wrapper, page(BOOKS)) == as_records(BOOKS)
    assert not wrapper._skimmer.blocks


def test_a_block_inside_a_record_is_read():
    def render(title, author, price):
        return card(title, author, price).replace(f">{author}<", f">{author}{MENU}<")

    wrapper = warmed_up()
    html = page(THIRD, before="", render=render)
    expected = wrapper.read(schemafilter.parse_page(html)).records
    assert "Shelf 11" in expected[0]["author"]
    assert wrapper.extract(html=html) == expected


def test_records_that_every_page_repeats_are_not_lost():
    def render(title, author, price):
        return card(title, author, price).replace(' class="book"', "")

    fixed = f'<div><ul class="books">{"".join(render(*book) for book in THIRD)}</ul></div>'
    wrapper = learn(page(FIRST, render=render), page(SECOND, render=render))
    for books in (FIRST, SECOND) * 10:
        html = page(books, after=fixed, render=render)
        assert records(wrapper, html) == as_records(books + THIRD)


def test_a_block_whose_end_tag_ends_a_script_is_not_taken_out_of_it():
    html = page(THIRD).replace(SCRIPT, f"<script>var a = '{SCRIPT}")
    assert records(warmed_up(), html) == as_records(THIRD)


def test_a_page_that_does_not_fit_still_says_so():
    with pytest.raises(schemafilter.MisfitError):
        warmed_up().extract(html=f"{SCRIPT}{MENU}<form><p>Please sign in.</p></form>{FOOTER}")


@pytest.mark.parametrize("broken", [f"<div><b>{LINKS}</div>", f"<div></li>{LINKS}</div>"])
def test_an_element_that_reaches_past_its_end_is_no_block(broken):
    markup = f"{broken}{MENU}".encode()
    blocks = shared_blocks(markup, markup, lambda _: False)
    assert [block.markup.decode() for block in blocks] == [MENU]


@pytest.mark.parametrize("seed", range(8))
def test_blocks_in_any_place_change_no_record(seed):
    rng, wrapper = random.Random(seed), warmed_up()
    blocks = wrapper._skimmer.blocks
    extras = [MENU, SCRIPT, FOOTER, "<!--", "-->", "<noscript>", "<b>", "</div>", "<base block=0>"]
    for _ in range(40):
        pieces = page(THIRD, before="", after="").replace("><", ">\0<").split("\0")
        for extra in rng.sample(extras, 4):
            pieces.insert(rng.randint(0, len(pieces)), extra)
        html = "".join(pieces)
        whole = wrapper.read(schemafilter.parse_page(html))
        wrapper._skimmer.blocks = blocks
        try:
            assert wrapper.extract(html=html) == whole.records, html
        except schemafilter.MisfitError:
            assert whole.misfit, html
