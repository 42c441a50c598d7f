"""Fields that are read by selectors of their own."""

import json

import pytest

import schemafilter
from schemafilter import InputError, MisfitError, Wrapper

LAMP = """<!-- saved from url=(0030)https://shop.example/p/4711 -->
<script type="application/ld+json">
{"@type": "Product", "offers": {"price": "12.90", "priceCurrency": "EUR"}}</script>
<h1>Desk lamp</h1><p id=facts>Art. no. 4711<br><b>Colour:</b> red</p>
<p class=price>12<sup>90</sup> €</p><ul><li>LED<li>Steel</ul><a href="/more">Sorry, sold out</a>"""


def load(tmp_path, **field):
    data = {
        "format": "schemafilter-wrapper/2",
        "records": "page",
        "learned": {},
        "fields": [{"name": "value", "slot": "a1", **field}],
        "locator": {"weights": {"a1": 1}},
        "template": {"tag": "body"},
    }
    (tmp_path / "w.json").write_text(json.dumps(data))
    return Wrapper.load(tmp_path / "w.json")


PRICE = {"fact": "jsonld:Product.offers.price"}
CURRENCY = {"fact": "jsonld:Product.offers.priceCurrency"}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ({"select": [{"xpath": "//h2"}, {"xpath": "//h1"}]}, "Desk lamp"),
        ({"select": [{"xpath": "//p", "lines": True, "cut": "^Colour: (.+)"}]}, "red"),
        ({"select": [{"xpath": "//p", "lines": True, "nth": 0}]}, "Art. no. 4711"),
        ({"select": [{"xpath": "//p[@class='price']", "cents": True}]}, "12.90 €"),
        ({"select": [{"xpath": "//li"}], "many": True}, ["LED", "Steel"]),
        ({"select": [{"xpath": "//li", "join": ", "}]}, "LED, Steel"),
        ({"select": [{"xpath": "count(//li)"}]}, "2"),
        ({"select": [{"xpath": "//a/@href"}], "kind": "link"}, "https://shop.example/more"),
        ({"select": [{"address": True, "cut": r"\d+$"}]}, "4711"),
        ({"select": [{**PRICE, "unit": CURRENCY}]}, "12.90 EUR"),
        ({"select": [{"xpath": "//a"}], "choices": {"Gone": ["sold out"]}}, "Gone"),
    ],
)
def test_a_selector_reads_its_value(tmp_path, field, value):
    assert [one["value"] for one in load(tmp_path, **field).extract(html=LAMP)] == [value]


def test_a_page_on_which_no_selector_finds_anything_does_not_fit(tmp_path):
    with pytest.raises(MisfitError):
        load(tmp_path, select=[{"xpath": "//h2"}]).extract(html=LAMP)


@pytest.mark.parametrize(
    ("selector", "fault"),
    [
        ({"xpath": "//h1["}, "XPath"),
        ({"xpath": "no-such-function()"}, "XPath"),
        ({"xpath": "//h1", "cut": "("}, "regular expression"),
        ({"fact": "cookies:id"}, "must start with"),
        ({}, "exactly one of"),
    ],
)
def test_a_bad_selector_is_refused_on_loading(tmp_path, selector, fault):
    with pytest.raises(InputError, match=fault):
        load(tmp_path, select=[selector])


def test_in_a_list_a_selector_cannot_leave_its_record(tmp_path):
    from schemafilter.wrapper.model import Field, Selector

    rows = "".join(
        f"<li class=flat {f'data-id={n}' * (n != 3)}><h3>Flat {'ABCDE'[n]} by the park</h3>"
        f"<p>{n} rooms, {40 + n} m²</p></li>"
        for n in range(5)
    )
    (tmp_path / "1.html").write_text(f"<ul>{rows}</ul>", encoding="utf-8")
    data = schemafilter.learn(tmp_path / "1.html", records="list", visual="off").data
    area = Selector(slot=data.fields[1].slot, cut=r"\d+ m²")
    data.fields = [
        Field(name="id", slot="a1", select=[Selector(xpath="//@data-id")]),
        Field(name="area", slot="a2", select=[area]),
    ]
    records = schemafilter.extract(tmp_path / "1.html", wrappers=Wrapper(data))
    assert [one["id"] for one in records] == ["0", "1", "2", None, "4"]
    assert [one["area"] for one in records] == [f"{40 + n} m²" for n in range(5)]
