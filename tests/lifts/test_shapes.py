"""Sections, threads, articles, copies and shadow roots give the records that a reader sees."""

import json

import pytest

import schemafilter
from sites import (
    BOOKS,
    FIRST,
    SECOND,
    THIRD,
    as_records,
    card,
    learn,
    listing,
    one_go,
    records,
    shell,
)

SECTIONS = {
    "sections": '<section><h2>{}</h2><ul class="books">{}</ul></section>',
    "in turns": "<h3>{}</h3><ul>{}</ul>",
    "a class": '<div class="day"><div class="day-title">{}</div><ol>{}</ol></div>',
    "details": "<details open><summary>{}</summary><ul>{}</ul></details>",
    "one list": '<li class="divider">{}</li>{}',
    "nested": '<li class="shelf"><span>{}</span><ul>{}</ul></li>',
}


def link(title, author, price):
    return f'<li><a href="/{len(title)}{title[0]}">{title}</a></li>'


def shelves(style, render, **groups):
    parts = (SECTIONS[style].format(k, "".join(render(*b) for b in v)) for k, v in groups.items())
    around = "<ul>{}</ul>" if SECTIONS[style].startswith("<li") else "{}"
    return shell("<h1>Books</h1>" + around.format("".join(parts)))


@pytest.mark.parametrize("render", [card, link])
@pytest.mark.parametrize("style", SECTIONS)
def test_items_under_headings_are_the_records_with_the_heading_as_a_column(style, render):
    wrapper = learn(shelves(style, render, Monday=FIRST[:3], Tuesday=SECOND, Friday=THIRD[:2]))
    found = records(wrapper, shelves(style, render, Sunday=THIRD, Saturday=FIRST[3:]))
    assert [(one["title"], one["section"]) for one in found] == [
        *((book[0], "Sunday") for book in THIRD), ("Moby-Dick", "Saturday"),
    ]  # fmt: skip


POST = '<b class="author">{author}</b><p class="text">I have read {title} twice, and liked it.</p>'
THREADS = {
    "inside": ('<div class="comment level-{depth}">{post}{replies}</div>', "<div>{}</div>"),
    "wrapped": (
        '<li><article class="note">{post}</article>{replies}</li>',
        '<ol class="children">{}</ol>',
    ),
    "no classes": ("<li>{post}{replies}</li>", "<ol>{}</ol>"),
    "after": ('<div class="post">{post}</div>{replies}', '<div class="replies">{}</div>'),
}


def thread(style, shape):
    books = iter(BOOKS)
    item, more = THREADS[style]

    def posts(level, depth):
        for below in level:
            title, author, _ = next(books)
            replies = more.format("".join(posts(below, depth + 1))) if below else ""
            yield item.format(post=POST.format(**locals()), replies=replies, depth=depth)

    tag = "ol" if item.startswith("<li") else "div"
    return shell(f'<h1>Talk</h1><{tag} id="talk">{"".join(posts(shape, 0))}</{tag}>')


@pytest.mark.parametrize("style", THREADS)
def test_a_thread_keeps_every_reply_with_its_depth_and_parent(style):
    wrapper = learn(thread(style, [[[], [[]]], [], [[]], []]))
    found = records(wrapper, thread(style, [[[[[[[]]]]], []]]))
    assert [next(iter(one.values())) for one in found] == [book[1] for book in BOOKS[:7]]
    assert [one["depth"] for one in found] == list("0123451")
    assert [one["parent"] for one in found] == [None, *"123451"]


def test_a_nested_menu_is_no_thread():
    entry = '<li class="entry"><a href="/{0}">{0}</a><ul class="children">{1}</ul></li>'
    menu = entry.format("Shop", entry.format("Old", entry.format("Rare", "")) * 2) * 2
    wrapper = learn(listing(BOOKS, around=f"<ul>{menu}</ul><ul>{{}}</ul>"))
    assert wrapper.data.lifts == []


def test_a_list_inside_a_box_of_its_own_class_is_no_thread():
    def render(title, author, price):
        return f'<div class="box">{POST.format(title=title, author=author)}</div>'

    around = '<div class="box"><h1>Results</h1><div>{}</div></div>'
    wrapper = learn(*(listing(books, render, around) for books in (FIRST + THIRD[:2], SECOND)))
    assert (wrapper.data.lifts, len(wrapper.columns)) == ([], 2)


def paragraphs(title, count):
    return [
        f"Part {n} of the story of {title} tells how it was written, and why the {n + len(title)}"
        " people who first read it were surprised."
        for n in range(count)
    ]


ARTICLES = {
    "in a box": '<article><h1>{}</h1><p class="author">{}</p><div class="story">{}</div></article>',
    "bare": '<article><h1>{}</h1><p class="author">{}</p>{}</article>',
    "plain divs": '<div><h1>{}</h1><span class="author">{}</span></div><div><div>{}</div></div>',
}


def article(style, book, count):
    first, *others = paragraphs(book[0], count)
    rest = "".join(f"<p>{text.replace('story', '<a href=/s>story</a>')}</p>" for text in others)
    aside = "<aside><p>Read our letter.</p></aside><figure><figcaption>A pond</figcaption></figure>"
    body = f"<p>{first}</p>{aside}<h2>Later</h2><ul><li>Ink</li><li>Paper</li></ul>{rest}"
    return shell(ARTICLES[style].format(book[0], book[1], body))


@pytest.mark.parametrize("style", ARTICLES)
def test_an_article_is_one_record_with_its_body_in_order(style):
    wrapper = learn(*(article(style, book, 4 + n) for n, book in enumerate(FIRST[:3])))
    first, second = paragraphs("Persuasion", 2)
    assert records(wrapper, article(style, SECOND[0], 2)) == [
        {
            "title": "Persuasion",
            "author": "Jane Austen",
            "body": f"{first} Later Ink Paper {second}",
        }
    ]


def test_one_article_is_one_record():
    (found,) = one_go(article("bare", FIRST[0], 6))
    assert found["body"].endswith(paragraphs("Walden", 6)[-1])


@pytest.mark.parametrize("head", ['<h2><a href="/{0}">{0}</a></h2>', '<b class="name">{0}</b>'])
def test_teasers_and_reviews_are_no_article(head):
    def render(title, author, price):
        return f'<div class="one">{head.format(title)}<p>{paragraphs(title, 1)[0]}</p></div>'

    pages = [listing(books, render, f"<h1>{books[0][1]}</h1>{{}}") for books in (FIRST, SECOND)]
    assert len(one_go(*pages)) == 8


@pytest.mark.parametrize(
    ("phone", "desktop"),
    [("md:hidden", "hidden md:block"), ("list-mobile", "list"), ("a1x", "b2y")],
)
@pytest.mark.parametrize("order", [1, -1])
def test_of_a_phone_and_a_desktop_copy_the_fuller_is_taken(phone, desktop, order):
    def page(books):
        short = "".join(
            f'<li class="book"><h2>{t}</h2><span class="price">{p}</span></li>' for t, _, p in books
        )
        full = "".join(card(*book) for book in books)
        return shell(
            "".join(
                [f'<ul class="{phone}">{short}</ul>', f'<ul class="{desktop}">{full}</ul>'][::order]
            )
        )

    assert records(learn(page(FIRST + SECOND)), page(THIRD)) == as_records(THIRD)


def test_a_shadow_root_is_content_with_its_slots_filled():
    def render(title, author, price):
        slots = '<h2><slot name="t">Untitled</slot></h2><p class="author"><slot></slot></p>'
        shadow = f'<template shadowrootmode="open">{slots}<p>{price}</p></template>'
        return f'<x-book>{shadow}<b slot="t">{title}</b>{author}</x-book>'

    assert one_go(listing(BOOKS, render, "<div>{}</div>")) == as_records(BOOKS)


def detail(book, head):
    return shell(f'<h1>{book[0]}</h1><p class="price">{book[2]}</p>', head)


def test_a_page_record_has_the_pages_own_address():
    head = '<base href="https://cdn.example/"><link rel="canonical" href="https://shop.example/{}">'
    wrapper = learn(*(detail(book, head.format(n)) for n, book in enumerate(FIRST)))
    assert records(wrapper, detail(SECOND[0], head.format(9))) == [
        {"title": "Persuasion", "url": "https://shop.example/9", "price": "$5.75"}
    ]
    (fetched,) = wrapper.extract(html=detail(SECOND[0], ""), url="https://shop.example/?id=3")
    assert fetched["url"] == "https://shop.example/?id=3"


def test_an_address_that_all_pages_claim_is_none_of_theirs():
    head = '<link rel="canonical" href="https://shop.example/">'
    assert learn(*(detail(book, head) for book in FIRST)).columns == ["title", "price"]


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk.html").write_text(thread("inside", [[[], [[]]], [], [[[]], []], [[]]]))
    return tmp_path / "talk.html"


def test_a_tree_file_addresses_the_page_as_saved(talk, tmp_path):
    schemafilter.learn([talk], visual="off", tree=tmp_path / "tree.json")
    cleaned = schemafilter.clean(tmp_path / "tree.json", visual="off")
    texts = {text for one in cleaned.source.root.walk() for text in one.values}
    assert {book[1] for book in BOOKS[:11]} <= texts


def test_check_and_repair_read_lifted_pages(talk, tmp_path):
    wrapper = schemafilter.learn([talk], visual="off")
    before = wrapper.extract(talk)
    assert schemafilter.check([talk], wrapper=wrapper).passed
    talk.write_text(talk.read_text().replace("comment", "remark").replace("talk", "chat"))
    repaired = schemafilter.repair([talk], wrapper=wrapper, visual="off").wrapper
    assert repaired.extract(talk) == before


def story_with_a_card(title, groups):
    prose = "".join(f"<p>{text}</p>" for text in paragraphs(title, 12))
    lists = "".join(
        f'<div class="group"><h4 class="group-name">For the {title} {group}</h4><ul class="parts">'
        + "".join(f'<li class="part">{n} cups of {title} {group}</li>' for n in range(2, 5))
        + "</ul></div>"
        for group in groups
    )
    return shell(f'<article><h1>{title}</h1><div class="text">{prose}{lists}</div></article>')


def test_a_card_of_lists_inside_a_long_story_keeps_its_fields():
    pages = [story_with_a_card("Walden", ["dough", "glaze"]), story_with_a_card("Emma", "abc")]
    found = json.dumps(schemafilter.extract(html=pages, records="page", visual="off")[0])
    assert '"2 cups of Walden glaze"' in found
    assert '"For the Walden dough"' in found
