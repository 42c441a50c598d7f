"""Builds small sites for tests, and runs the main job on them."""

from functools import cache

import schemafilter

BOOKS = [
    ("Walden", "Henry Thoreau", "$4.50"),
    ("Middlemarch", "George Eliot", "$9.99"),
    ("The Gilded Age", "Mark Twain", "$7.25"),
    ("Moby-Dick", "Herman Melville", "$11.00"),
    ("Persuasion", "Jane Austen", "$5.75"),
    ("Lyrical Ballads", "William Wordsworth", "$6.40"),
    ("Jane Eyre", "Charlotte Bronte", "$8.10"),
    ("Leaves of Grass", "Walt Whitman", "$12.30"),
    ("Frankenstein", "Mary Shelley", "$6.95"),
    ("The Wrong Box", "Robert Stevenson", "$5.20"),
    ("North and South", "Elizabeth Gaskell", "$10.50"),
    ("The Moonstone", "Wilkie Collins", "$7.80"),
]
FIRST, SECOND, THIRD = BOOKS[:4], BOOKS[4:8], BOOKS[8:]


def shell(content, head=""):
    return f"""<!DOCTYPE html><html><head><title>The Shop</title>{head}</head><body>
    <nav class="top"><a href="/">Home</a> <a href="/new">New</a> <a href="/help">Help</a></nav>
    <div id="content">{content}</div>
    <footer class="foot">Open every day.</footer></body></html>"""


def card(title, author, price):
    return (
        f'<li class="book"><h2>{title}</h2><span class="author">{author}</span>'
        f' <span class="price">{price}</span></li>'
    )


def listing(books, render=card, around='<ul class="books">{}</ul>', head=""):
    return shell(around.format("\n".join(render(*book) for book in books)), head)


@cache
def _registry():
    return schemafilter.load_plugins()


def learn(*pages, **options):
    parsed = [schemafilter.parse_page(html, name=f"{n}.html") for n, html in enumerate(pages, 1)]
    return schemafilter.learn(parsed, **{"visual": "off", "registry": _registry(), **options})


def learn_books(render=card, **layout):
    return learn(listing(FIRST, render, **layout), listing(SECOND, render, **layout))


def records(wrapper, html):
    """The records without ``_page``."""
    return [{k: v for k, v in one.items() if k != "_page"} for one in wrapper.extract(html=html)]


def one_go(*pages, **options):
    wrapper = learn(*pages, **options)
    return [record for page in pages for record in records(wrapper, page)]


def as_records(books):
    return [{"title": title, "price": price, "author": author} for title, author, price in books]


def in_order(rows):
    """Dicts compare without regard to order, and the order of fields matters here."""
    return [list(row.items()) for row in rows]
