"""``Wrapper.extract`` on what other scraping code has in hand."""

import pytest
import requests
from lxml import etree
from lxml import html as lxml_html
from parsel import Selector
from scrapy.http import HtmlResponse, Response

import schemafilter
from exporting import sites
from exporting.sites import URL
from loopback import Server

HTML = sites.page(sites.card, [12, 13]).replace("Candide", "Кандид")
FIRST = ("Кандид", "https://shop.example/b/12")
KOI8 = {"Content-Type": "text/html; charset=koi8-r"}


def first(records):
    return records[0]["title"], records[0]["url"]


@pytest.mark.parametrize(
    "response",
    [
        HtmlResponse(URL, body=HTML.encode("koi8-r"), headers=KOI8),
        HtmlResponse(URL, body=HTML, encoding="cp1251", headers=KOI8),
        Response(URL, body=HTML.encode()),
    ],
    ids=["by its header", "recoded by a middleware", "of no known type"],
)
def test_a_scrapy_response_brings_its_encoding_and_address(cards, response):
    records = cards.extract(response)
    assert (first(records), records[0]["_page"]) == (FIRST, URL)


@pytest.mark.parametrize(
    ("encoding", "kind"), [("koi8-r", KOI8["Content-Type"]), ("utf-8", "text/html")]
)
def test_a_requests_response_is_decoded_as_a_browser_would_after_a_redirect(cards, encoding, kind):
    with Server() as server, requests.Session() as session:
        session.trust_env = False
        target = server.serve("/shelf/list/", HTML.encode(encoding), type=kind)
        response = session.get(server.serve("/old", status=302, Location=target), timeout=30)
        assert first(cards.extract(response)) == ("Кандид", server.url("/shelf/b/12"))


@pytest.mark.parametrize(
    "page",
    [
        HTML.encode(),
        bytearray(HTML.encode("utf-16")),
        ('<meta charset="koi8-r">' + HTML).encode("koi8-r"),
        lxml_html.fromstring(HTML),
        etree.HTML(HTML).getroottree(),
        Selector(HTML),
    ],
    ids=["utf-8", "utf-16", "declared", "element", "tree", "selector"],
)
def test_bytes_and_trees_are_read(cards, page):
    assert first(cards.extract(page, url=URL)) == FIRST


def test_a_tree_brings_its_address_and_is_left_as_it_was(cards):
    tree = lxml_html.fromstring(HTML, base_url=URL)
    before = etree.tostring(tree)
    assert first(cards.extract(tree)) == FIRST
    assert etree.tostring(tree) == before


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (HtmlResponse(URL, body=b""), "it is empty"),
        (Response(URL, body=b"%PDF-1.7"), "it is a binary file"),
        (HTML, "For markup, use html=text"),
        (42, "cannot read a page from int"),
    ],
    ids=["empty", "pdf", "markup", "number"],
)
def test_what_is_no_page_is_refused_with_the_reason(cards, page, message):
    with pytest.raises(schemafilter.InputError, match=message):
        cards.extract(page)
