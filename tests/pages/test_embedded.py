"""Embedded data is read by its specifications, and one record's facts come from one item."""

import json

import pytest

from schemafilter import facts_of, parse_page
from schemafilter.pages.embedded.elements import SAMPLE, add_data
from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.literals import literal_at
from schemafilter.pages.embedded.paths import text_of_value, texts_at, values_at
from schemafilter.pages.nodes import COUNT, FACT, OTHER, TYPE, VALUE


def linked(*things, body="<h1>Alder lamp</h1>"):
    scripts = (f'<script type="application/ld+json">{json.dumps(t)}</script>' for t in things)
    return f"<head>{''.join(scripts)}</head><body>{body}</body>"


def state(data):
    return f"<script>window.S = {json.dumps(data)}</script>"


def product(name, **more):
    return {"@type": "Product", "name": name, **more}


def texts(html, address):
    return texts_at(*EmbeddedData(parse_page(html)).locate(address))


def fact(html, address):
    """What a wrapper reads, which must be what learning sees first."""
    found = texts_at(*EmbeddedData(parse_page(html)).locate(address), many=False)[:1]
    own = [n for n in lifted(html).walk() if n.tag == VALUE and n.get(OTHER) is None]
    assert [node.text for node in own if node.get(FACT) == address][:1] == found
    return found[0] if found else None


def lifted(html):
    page = parse_page(html)
    add_data(page.root)
    return page.data


def test_the_data_follows_the_body_as_elements():
    data = lifted(linked(product("Lamp", color=["red", "blue"])))
    assert data.element.getprevious().tag == "body"
    (item,) = data.children
    assert (item.get(FACT), item.get(TYPE)) == ("jsonld:Product", "Product")
    assert [(node.classes, node.text) for node in item.children] == [
        (("name",), "Lamp"), (("color",), "red"), (("color",), "blue"),
    ]  # fmt: skip
    assert lifted("<p>Nothing</p>") is None


def test_a_long_array_is_sampled_and_a_wide_part_starves_no_other():
    wide = [{"cells": [{f"c{k}": "x" for k in range(20)}] * 30}] * 500
    html = state({"wide": wide, "a": {"b": {"c": {"d": {"price": "4.50"}}}}})
    assert fact(html, "script:S.a.b.c.d.price") == "4.50"
    nodes = list(lifted(html).walk())
    rows = [node for node in nodes if node.get(FACT) == "script:S.wide"]
    assert len(rows) <= SAMPLE
    assert rows[0].get(COUNT) == "500"
    assert len(nodes) < 7000


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("name", ["Alder lamp", "榛の木のランプ"])
def test_facts_come_from_the_pages_own_product(name, order):
    bulb = product(f"{name} bulb", gtin="4006", image="bulb.jpg", offers={"price": "3.50"})
    lamp = product(name, image="lamp.jpg", offers={"price": "24.90"})
    reviews = product(name, aggregateRating={"ratingValue": "4.5"})
    html = linked(*[bulb, lamp, reviews][::order], body=f"<h1>{name}</h1>")
    assert fact(html, "jsonld:Product.offers.price") == "24.90"
    assert fact(html, "jsonld:Product.aggregateRating.ratingValue") == "4.5"
    assert fact(html, "jsonld:Product.gtin") is None
    assert texts(html, "jsonld:Product.image") == ["lamp.jpg"]
    assert len(values_at(*EmbeddedData(parse_page(html)).locate("jsonld:Product"))) == 3


def test_without_a_heading_a_missing_key_does_not_fall_through():
    html = linked(product("Lamp"), product("Bulb", sku="B1"), body="")
    assert fact(html, "jsonld:Product.sku") is None


@pytest.mark.parametrize(
    ("body", "sku"),
    [
        ("<p>Free over $79</p><h1>Duvet</h1><del>$1,290.00</del> $109", "B"),
        ("<h1>Duvet</h1>1.290,00 €", "C"),
        ("<h1>Duvet</h1><select><option>A<option selected>C</select>", "C"),
        ("<h1>Duvet</h1>", "A"),
    ],
)
def test_facts_come_from_the_variant_that_is_shown(body, sku):
    prices = {"A": "79.00", "B": "109.00", "C": "1290"}
    offers = [{"sku": key, "price": price} for key, price in prices.items()]
    variants = [{"sku": key, "offers": {"price": price}} for key, price in prices.items()]
    group = {"@type": "ProductGroup", "hasVariant": variants}
    html = linked(product("Duvet", offers=offers), group, body=body)
    assert fact(html, "jsonld:Product.offers.sku") == sku
    assert fact(html, "jsonld:ProductGroup.hasVariant.offers.price") == prices[sku]
    assert texts(html, "jsonld:Product.offers.sku") == ["A", "B", "C"]


STRUCK = {"priceType": "https://schema.org/StrikethroughPrice", "price": "60"}


@pytest.mark.parametrize(
    "offer",
    [
        {"priceSpecification": [STRUCK, {"price": "40"}]},
        {"price": 40, "priceSpecification": STRUCK},
    ],
)
def test_a_struck_price_has_an_address_of_its_own(offer):
    html = linked(product("Lamp", offers=offer))
    assert fact(html, "jsonld:Product.offers.price") == "40"
    assert fact(html, "jsonld:Product.offers.oldPrice") == "60"


def test_references_are_followed_even_in_a_circle():
    article = {"@type": "Article", "@id": "#a", "author": {"@type": "Person", "@id": "#p"}}
    person = {"@type": "Person", "@id": "#p", "name": "Ann", "subjectOf": {"@id": "#a"}}
    assert fact(linked({"@graph": [article, person]}), "jsonld:Article.author.name") == "Ann"


def test_properties_go_by_their_name_or_id():
    pairs = [{"propertyID": "height", "value": 40}, {"name": "Depth", "value": 20}]
    html = linked(product("Lamp", additionalProperty=pairs))
    assert fact(html, "jsonld:Product.additionalProperty.height") == "40"
    assert fact(html, "jsonld:Product.additionalProperty.Depth") == "20"


def test_rdfa_and_microdata_are_read_alike():
    rdfa = """<div typeof="schema:Product"><b property="schema:name">Lamp</b><p property="offers"
    typeof="Offer"><link property="availability" href="https://schema.org/OutOfStock"></p></div>"""
    assert fact(rdfa, "rdfa:Product.name") == "Lamp"
    assert fact(rdfa, "rdfa:Product.offers.availability") == "OutOfStock"
    apart = (
        '<p itemscope itemtype="//x/Book" itemref="r"></p><p id="r"><i itemprop="isbn">7</i></p>'
    )
    assert fact(apart, "microdata:Book.isbn") == "7"


def test_a_cache_is_followed_and_has_an_own_item():
    cache = {
        "ROOT_QUERY": {"all": [{"__ref": "Book:1"}, {"__ref": "Book:2"}]},
        "Book:1": {"name": "Emma", "by": {"__ref": "Person:9"}},
        "Book:2": {"name": "Walden", "by": {"__ref": "Person:8"}},
        "Person:8": {"name": "Thoreau"},
        "Person:9": {"name": "Austen"},
    }
    html = state(cache) + "<h1>Walden</h1>"
    assert texts(html, "script:S.ROOT_QUERY.all.by.name") == ["Austen", "Thoreau"]
    assert fact(html, "script:S.Book:*.by.name") == "Thoreau"


def nuxt(table):
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(table)}</script>'


def test_nuxt_indexes_are_no_values():
    lamp = {"price": 3, "sku": 4, "tags": 5, "made": 6, "gone": -1, "self": 2}
    table = [["ShallowReactive", 1], {"lamp": 2}, lamp, 49.9, "1", [4, 3], ["Date", "2024-05-01"]]
    assert facts_of(parse_page(nuxt(table))) == {
        "script:__NUXT_DATA__.lamp.price": ["49.9"],
        "script:__NUXT_DATA__.lamp.sku": ["1"],
        "script:__NUXT_DATA__.lamp.tags": ["1", "49.9"],
        "script:__NUXT_DATA__.lamp.made": ["2024-05-01"],
    }


def test_shared_parts_do_not_multiply_without_end():
    table = [[n + 1, n + 1] for n in range(60)] + ["x"]
    assert 0 < len(texts(nuxt(table), "script:__NUXT_DATA__")) < 10_000


def test_the_next_stream_is_read_across_its_scripts():
    lamp = {"name": "Lamp", "price": "$$4.50", "text": "$2", "tags": "$3:tags", "x": "$undefined"}
    cards = [["$", "$L9", None, {"title": title, "href": "/"}] for title in "AB"]
    tree = ["$", "div", None, {"children": [["$", "$L8", None, {"product": lamp}], *cards]}]
    stream = f'1:I[7,[],""]\n2:T6,Grün\n3:{{"tags":["oak"]}}\n4:{json.dumps(tree)}\n'
    html = "".join(
        f"<script>self.__next_f.push([1,{json.dumps(part)}])</script>"
        for part in (stream[:70], stream[70:])
    )
    found = [fact(html, f"script:__next_f.product.{key}") for key in lamp]
    assert found == ["Lamp", "$4.50", "Grün", "oak", None]
    assert texts(html, "script:__next_f.title-href.title") == ["A", "B"]


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        (r"{a:'S \x26 S\'s \ud83d\ude00',b:!0,c:!1}", {"a": "S & S's 😀", "b": True, "c": False}),
        ("{a:void 0,b:undefined,c:-1.50e-3,}", {"a": None, "b": None, "c": "-1.50e-3"}),
        (
            '{f(x){return [1,2]},g:function(){/["}]/},a:1}'.replace("{/", "{r=/"),
            {"g": None, "a": "1"},
        ),
        ("[1,,`b`, // c\n 'd'+e, /* f */ (g,h)]", ["1", None, "b", None, None]),
        ("{a: 'open", None),
    ],
)
def test_javascript_literals(literal, value):
    assert literal_at(literal, 0)[0] == value


def test_every_assignment_is_read_but_none_in_a_comment():
    many = "".join(f"var v{n} = [{n}];" for n in range(50))
    html = f"<script>/* old\nD = ['old'];\n*/ D = ['new'];\n// D = ['no']\n{many}</script>"
    assert texts(html, "script:D") == ["new"]
    assert texts(html, "script:v49") == ["49"]
    assert texts("<script>D = JSON.parse('{\\x22a\\x22: 1}')</script>", "script:D.a") == ["1"]


@pytest.mark.parametrize(
    "text", ["if a<b and c>0 then x", "use the <b> tag", "List<a> b", "undefined"]
)
def test_text_that_only_looks_like_markup_is_kept(text):
    assert text_of_value(text) == text


def test_real_markup_is_taken_out():
    assert text_of_value("<p>Use <code>&lt;b&gt;</code></p><p>here</p>") == "Use <b> here"
    assert text_of_value("&lt;p&gt;Salt &amp;amp; oil&lt;/p&gt;") == "Salt & oil"


def test_repeats_and_nulls_keep_their_places():
    html = state({"scores": [0, None, 0, ""], "a.b": 1, "a_b": 2})
    assert texts(html, "script:S.scores") == ["0", "", "0", ""]
    assert (fact(html, "script:S.a_b_"), fact(html, "script:S.a_b")) == ("1", "2")


def test_keys_are_ids_only_where_they_list_things():
    by_slug = {f"{name}-lamp": {"name": name} for name in ("oak", "elm", "fir")}
    match = {"day": "1", "team1": {"name": "Reds"}, "team2": {"name": "Blues"}}
    html = state({"lamps": by_slug, "match": match, "few": {"ash-lamp": {"name": "ash"}}})
    assert texts(html, "script:S.lamps.*.@key") == list(by_slug)
    assert fact(html, "script:S.lamps.*.name") == "oak"
    assert fact(html, "script:S.match.team2.name") == "Blues"
    assert texts(html, "script:S.few.*.name") == ["ash"]
