"""Markup and responses in, and tables that draw themselves out."""

import requests
from lxml import html

import schemafilter
from loopback import Server
from two_sites import books_in, books_of, shop_page


def test_markup_is_learned_from_and_extracted():
    pages = [shop_page(0), shop_page(1).encode()]
    assert books_in(schemafilter.extract(html=pages, visual="off")) == books_of([0, 1])
    wrapper = schemafilter.learn(html=shop_page(0), visual="off")
    assert wrapper.extract(html=shop_page(1), typed=True)[0]["price"]["currency"] == "$"


def test_responses_bring_their_addresses():
    with Server() as server, requests.Session() as session:
        session.trust_env = False
        responses = [session.get(server.serve(f"/{n}", shop_page(n))) for n in (0, 1)]
    records = schemafilter.extract(responses, visual="off")
    assert books_in(records) == books_of([0, 1])
    assert records[0]["_page"] == responses[0].url
    assert schemafilter.learn(responses[0], visual="off").columns == records.wrappers[0].columns


def test_a_wrapper_and_its_records_draw_a_pages_text_as_text():
    items = "".join(f"<li><h2>&lt;img src={n}&gt; lamp</h2><b>${n}.50</b></li>" for n in range(5))
    wrapper = schemafilter.learn(html=f"<ul>{items}</ul>", visual="off")
    records = wrapper.extract(html=f"<ul>{items}</ul>")
    table, outline = (html.fromstring(one._repr_html_()) for one in (records, wrapper))
    assert table.xpath("tr[2]/td/text()")[1:] == ["<img src=0> lamp", "$0.50"]
    assert outline.xpath("tr/td[1]/text()") == ["title", "price"]
    assert table.xpath("//img") == outline.xpath("//img") == []
