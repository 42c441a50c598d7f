import json

import pytest
from parsel import Selector

import schemafilter
from exporting import sites
from exporting.sites import URL, page, values
from schemafilter.schema.steps import Rename
from schemafilter.wrapper.model import Selector as OwnSelector


def rules_of(wrapper):
    return json.loads(schemafilter.export(wrapper, to="css"))


def by_css(wrapper, html):
    """Apply the selectors as the manual says."""

    def value(item, rule):
        found = item.css(rule["css"])
        if "fields" in rule:
            return [[value(one, inner) for inner in rule["fields"].values()] for one in found]
        if "attribute" in rule:
            return found.attrib.get(rule["attribute"])
        text = found.xpath("string()").get()
        return text and text.removeprefix(rule.get("prefix", "")).strip()

    rules = rules_of(wrapper)
    items = Selector(html).css(rules["records"])
    return [[value(item, rule) for rule in rules["fields"].values()] for item in items]


def by_frostwork(wrapper, html):
    names = {}
    exec(schemafilter.export(wrapper, to="frostwork"), names)
    return names["extract"](html.encode(), URL)


def test_css_is_short_and_goes_by_class(cards):
    rules = rules_of(cards)
    assert rules["records"] == "li.book"
    assert rules["fields"]["url"] == {"css": "h2 > a", "attribute": "href"}
    assert rules["fields"]["price"] == {"css": "span.price"}


@pytest.mark.parametrize("around", [sites.TABLE, sites.TABLE.replace("{}", "<tbody>{}</tbody>")])
def test_a_table_is_read_without_its_header(registry, around):
    wrapper, html = sites.learn(registry, sites.row, sites.TABLE), page(sites.row, [12], around)
    assert by_css(wrapper, html) == [["Candide", "Flo Rida", "1912"]]
    assert values(by_frostwork(wrapper, html))[-1] == ["Candide", "Flo Rida", "1912"]


def test_css_reads_a_list_of_objects():
    records = by_css(sites.offers_wrapper(), page(sites.offers, [12]))
    assert records[0][-1] == [["Stall 120", "$12.00"], ["Stall 121", "$12.10"]]


def test_what_css_cannot_say_is_given_in_xpath(registry):
    rules = rules_of(sites.learn(registry, sites.snippet))
    assert list(list(rules["fields"].values())[-1]) == ["xpath"]


def test_frostwork_gives_tidy_values_under_the_names_that_the_user_chose(cards):
    html = page(sites.card, [13]).replace("<i hidden> was more</i>", "").replace("Lo", "L&ouml;")
    record = by_frostwork(cards.with_steps([Rename({"title": "name"})]), html)[0]
    assert [record[key] for key in ("name", "url", "price", "author")] == [
        "Lölita",
        "https://shop.example/b/13",
        "$13.50",
        "Gil Scott",
    ]


def test_a_field_that_frostwork_cannot_select_is_an_error_whose_remedy_works():
    wrapper = sites.offers_wrapper()
    with pytest.raises(schemafilter.InputError, match=r"the field offers .* --drop offers"):
        schemafilter.export(wrapper, to="frostwork")
    fewer = schemafilter.edit(wrapper, drop=["offers"])
    assert values(by_frostwork(fewer, page(sites.offers, [12]))) == [["Candide", "Flo Rida, 1912"]]


def test_page_text_stays_text_in_the_frostwork_module(cards):
    text = '\'"""\nraise SystemExit\\'
    author = next(one for one in cards.data.fields if one.name == "author")
    author.name = author.prefix = cards.data.learned.base_url = text
    assert by_frostwork(cards, page(sites.card, [12]))[0][text] == "Author: Flo Rida"


@pytest.mark.parametrize("target", ["frostwork", "css", "xpath"])
def test_each_field_that_bare_selectors_cannot_express_is_named(cards, target):
    fields = {field.name: field for field in cards.data.fields}
    fields["price"].fact = "jsonld:Product.offers.price"
    fields["badge"].select = [OwnSelector(label="Offer")]
    said = r"price \(it is in the embedded data\); badge \(it is found by its label\)"
    with pytest.raises(schemafilter.InputError, match=said):
        schemafilter.export(cards, to=target)


def test_a_cut_and_a_kind_are_carried(cards):
    badge = next(field for field in cards.data.fields if field.name == "badge")
    badge.select = [OwnSelector(slot=badge.slot, cut="Save (.+)", find="number")]
    assert rules_of(cards)["fields"]["badge"].items() >= {("cut", "Save (.+)"), ("find", "number")}
    html = page(sites.card, [13])
    assert (
        by_frostwork(cards, html)[0]["badge"] == cards.extract(html=html)[0]["badge"] != "Save 13%"
    )


def test_what_is_particular_to_a_site_of_six_fields_fits_on_a_screen(bookshop):
    own, _, _ = schemafilter.export(bookshop, to="parsel").partition("# Nothing below")
    assert own[own.index("def extract") :].count("\n") < 40
