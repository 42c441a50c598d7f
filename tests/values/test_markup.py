"""The lifts and computed attributes neither invent digits nor lose them."""

import pytest

from schemafilter import Node, parse_page
from schemafilter.pages.addresses import address_in, kind_of_attribute
from schemafilter.values.segments import Segmenter
from schemafilter.wrapper.apply.selecting import choice_in
from schemafilter_lifts.marks import lift_marks, lift_ruby
from schemafilter_lifts.prices import lift_cents, lift_old_prices


def lifted(markup):
    body = parse_page(markup).body.element
    for lift in (lift_ruby, lift_cents, lift_marks, lift_old_prices):
        list(lift(body))
    return body


def texts(markup):
    return [node.text for node in Node(lifted(markup)).walk() if node.is_text]


@pytest.mark.parametrize(
    "rest",
    [
        '<span class="stock">24</span>',
        ' <span class="discount-percent">24</span><span>% off</span>',
        ' <span class="recent">24</span> <span>sold</span>',
        ' <span class="supply">24</span>',
    ],
)
def test_a_figure_beside_a_price_is_not_its_cents(rest):
    assert texts(f'<div><span class="price">$126</span>{rest}</div>')[:2] == ["$126", "24"]


@pytest.mark.parametrize(
    ("header", "cell", "expected"),
    [
        ("Price (USD)", "13<sup>59</sup>", "13.59"),
        ("Maximum", "2<sup>16</sup>", "2¹⁶"),
        ("Cells", "129<sup>99</sup>", "129⁹⁹"),
        ("Cells", "10<sup>4</sup>", "10⁴"),
        ("Height", '5 ft 2<span class="frac"><sup>3</sup>⁄<sub>4</sub></span> in', "5 ft 2 3⁄4 in"),
        ("City", "<ruby>東<rt>とう<rb>京<rt>きょう</ruby>駅", "東京駅"),
        ("Word", "<ruby>漢<rp>(<rt>かん<rp>)</rp>字<rp>(<rt>じ<rp>)</ruby>典", "漢字典"),
    ],
)
def test_what_is_raised_stays_unless_it_is_a_note(header, cell, expected):
    assert texts(f"<table><tr><th>{header}</th></tr><tr><td>{cell}</td></tr></table>")[1:] == [
        expected
    ]


def test_a_mark_with_a_footnote_on_the_page_is_dropped():
    assert texts("<p>51<sup>2</sup></p><p><sup>2</sup> An estimate.</p>")[0] == "51"


def test_an_old_price_keeps_its_magnitude():
    assert lifted("<p><s>Was $1.4M</s> $1.2M</p>").findtext(".//del") == "$1.4M"


@pytest.mark.parametrize(("beside", "old"), [("premium", None), ("sale-price", "$110.00")])
def test_a_strike_price_is_an_old_one_only_beside_a_price(beside, old):
    markup = f'<p><b class="strike-price">$110.00</b> <b class="{beside}">$84.35</b></p>'
    assert lifted(markup).findtext(".//del") == old


@pytest.mark.parametrize(
    ("attributes", "address"),
    [
        ({"onclick": "window.location='/job/7'"}, "/job/7"),
        ({"onclick": 'track(); document.location.href = "job.php?id=7";'}, "job.php?id=7"),
        ({"href": "javascript:window.open('https:\\/\\/a.example\\/7')"}, "https://a.example/7"),
        ({"href": "#", "data-href": " /job/7 "}, "/job/7"),
        ({"onclick": "location.href='/job/' + id"}, None),
        ({"onclick": "location.href=`/job/${id}`"}, None),
        ({"data-url": "javascript:alert(1.0)"}, None),
        ({"data-link": "true"}, None),
    ],
)
def test_a_link_may_be_opened_by_script(attributes, address):
    assert address_in(attributes, "script:link") == address
    assert kind_of_attribute("script:link") == "link"


@pytest.mark.parametrize(
    ("source", "image"),
    [
        ('srcset="/400.jpg 400w"', 'src="/800.jpg" srcset="/800.jpg 800w, /big.jpg 1600w"'),
        ('media="(max-width:600px)" srcset="/400.jpg 400w"', 'src="/big.jpg"'),
        ('srcset="/400.jpg 400w, /big.jpg 900w"', 'src="/400.jpg"'),
    ],
)
def test_the_largest_picture_may_be_the_source_or_the_image(source, image):
    found = lifted(f"<picture><source {source}><img {image}></picture>").find(".//img")
    assert address_in(found, "inner:largest") == "/big.jpg"


def test_full_stops_between_the_fields_are_separators():
    weights = {
        "author": {"word chen": 5, "word j": 5, "any": -1},
        "year": {"shape year": 5, "any": -1},
        "rest": {},
    }
    cut = Segmenter(weights, "rest").cut
    assert cut("Chen. Oak trees. 1954.") == {"author": "Chen", "rest": "Oak trees", "year": "1954"}
    assert cut("Chen J. Oak trees. 1954")["author"] == "Chen J."
    assert cut("Oak trees. 1954")["rest"] == "Oak trees."


def test_a_saved_list_of_phrases_does_not_take_a_denial_for_stock():
    choices = {"OutOfStock": ["sold out"], "InStock": ["in stock"]}
    assert choice_in("Not currently in stock", choices) == "OutOfStock"
