import pytest

from schemafilter import parse_page
from schemafilter.crawling.next_page import LIKELY, rank_controls


def find_next_page(page, registry):
    likely = (link for chance, link in rank_controls(page, registry) if chance >= LIKELY)
    return next((link.element.get("href") for link in likely if link.address), None)


def links(*numbers, form="{}"):
    return " ".join(form.format(f'<a href="?p={n}">{n}</a>') for n in numbers)


PER_PAGE = '<p><a href="?n=10">10</a> <a href="?n=20">20</a> <a href="?n=50">50</a></p>'
BACK = '<a href="?p=1">&lt;&lt;</a> <a href="?p=1">zurück</a>'
ITEM = "<li>{}</li>"


@pytest.mark.parametrize(
    ("html", "href"),
    [
        (f'{PER_PAGE}<p>{BACK} {links(1)} <b>2</b> {links(3, 4)} <a href="?p=9">»</a></p>', "?p=3"),
        (f"<p>{links(1)} | 2 | {links(3, 4, 70)}</p>", "?p=3"),
        (f"<p>{links(2, 3, 4)}</p>", "?p=2"),
        (f'<ul><li class="active">{links(1)}</li>{links(2, 3, form=ITEM)}</ul>', "?p=2"),
        (f'<p>{links(8, 9)} <b>10</b> <a href="?p=11">weiter</a></p>', "?p=11"),
        (f'<link rel="next" href="/two"><p>{links(2, 3)}</p>', "/two"),
        ('<ul><li class="next"><a href="/page/2/">→</a></li></ul>', "/page/2/"),
        ('<a href="/page/3/">Next page »</a>', "/page/3/"),
        (f'<p>{BACK} {links(1, 2)} <b>3</b> <a href="?p=3">weiter</a></p>', None),
        (f'<p>{links(1, 2)} <b>3</b> <a href="?p=3">Next</a></p>', None),
        ('<a class="disabled" href="/page/3/">Next</a>', None),
        (PER_PAGE, None),
        (f"<p>{links(2019, 2020, 2021)}</p><a href='/b/1'>Next of Kin</a>", None),
    ],
)
def test_the_next_page_is_found_unless_there_is_none(registry, html, href):
    assert find_next_page(parse_page(html), registry) == href


@pytest.mark.parametrize(
    ("here", "href", "leads_on"),
    [
        ("/buecher", "?page=2", True),
        ("/buecher?q=x&page=2", "?page=3&q=x", True),
        ("/buecher/page/4/", "../5/", True),
        ("/buecher?page=3", "?page=2", False),
        ("/buecher", "/filme?page=2", False),
    ],
)
def test_a_link_in_another_language_is_known_by_its_address(registry, here, href, leads_on):
    html = f'<a href="http://[">?</a> <a href="{href}">Weiter</a>'
    page = parse_page(html, url=f"https://shop.example{here}")
    assert find_next_page(page, registry) == (href if leads_on else None)
