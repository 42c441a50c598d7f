import json

import pytest
from lxml import html as lxml_html

import schemafilter
from exporting import sites
from exporting.sites import page
from schemafilter.schema.steps import Columns, Join, Rename
from schemafilter.wrapper.selectors.spelling import literal


def paths_of(wrapper):
    return json.loads(schemafilter.export(wrapper, to="xpath"))


def read(wrapper, html):
    """Apply the paths as the manual says, with nothing but lxml."""

    def value(node, rule):
        if "fields" in rule:
            return [item(one, rule["fields"]) for one in node.xpath(rule["xpath"])]
        found = (
            one if isinstance(one, str) else one.text_content() for one in node.xpath(rule["xpath"])
        )
        texts = [one.removeprefix(rule.get("prefix", "")).strip() for one in found]
        return texts if rule.get("many") else next(iter(texts), None)

    def item(node, fields):
        return [value(node, rule) for rule in fields.values()]

    paths = paths_of(wrapper)
    return [
        item(one, paths["fields"]) for one in lxml_html.fromstring(html).xpath(paths["records"])
    ]


def test_paths_are_short_and_go_by_class(cards):
    paths = paths_of(cards)
    assert paths["records"] == "//li[contains(concat(' ', normalize-space(@class), ' '), ' book ')]"
    assert paths["fields"]["url"] == {"xpath": ".//h2/a/@href"}
    assert paths["fields"]["author"]["prefix"] == "Author:"


@pytest.mark.parametrize("around", [sites.TABLE, sites.TABLE.replace("{}", "<tbody>{}</tbody>")])
def test_rows_are_found_with_or_without_tbody_and_headers_are_not(registry, around):
    wrapper = sites.learn(registry, sites.row, sites.TABLE)
    assert read(wrapper, page(sites.row, [12], around)) == [["Candide", "Flo Rida", "1912"]]


@pytest.mark.parametrize("table", ["<table>{}</table>", "<table><tbody>{}</tbody></table>"])
def test_the_rows_of_an_inner_table_are_no_records(registry, table):
    def nested(n, title, name, table="<table>{}</table>"):
        inner = table.format(f"<tr><td>{name}</td></tr>")
        return f"<tr><td>{title}</td><td>{inner}</td></tr>"

    wrapper = sites.learn(registry, nested, "<table>{}</table>")
    html = page(lambda *values: nested(*values, table), [12, 13], table)
    assert read(wrapper, html) == [["Candide", "Flo Rida"], ["Lolita", "Gil Scott"]]


def test_a_record_over_several_siblings_does_not_borrow_from_the_next(registry):
    wrapper = sites.learn(registry, sites.term, "<dl>{}</dl>")
    assert read(wrapper, page(sites.term, [12, 13], "<dl>{}</dl>")) == [
        ["Candide", "/b/12", "Flo Rida", None],
        ["Lolita", "/b/13", "Gil Scott", "Only 15 left"],
    ]


def test_a_label_is_not_taken_for_a_longer_one(registry):
    html = page(sites.facts, [13]).replace("<p><b>ISBN:</b> 9713-1</p>", "")
    assert read(sites.learn(registry, sites.facts), html) == [
        ["Lolita", "Gil Scott", None, "97813-2"]
    ]


def test_a_list_of_objects_has_paths_of_its_own():
    records = read(sites.offers_wrapper(), page(sites.offers, [12]))
    assert records[0][-1] == [["Stall 120", "$12.00"], ["Stall 121", "$12.10"]]


def test_renaming_is_applied_and_another_step_is_an_error(cards):
    steps = [Rename({"title": "name"}), Columns({"a": "name", "b": "url"})]
    paths = paths_of(cards.with_steps(steps))
    assert paths["fields"] == {
        "a": {"xpath": ".//h2/a", "join": True},
        "b": {"xpath": ".//h2/a/@href"},
    }
    with pytest.raises(schemafilter.InputError, match=r"the fields a \(the step 'join'\); b"):
        paths_of(cards.with_steps([*steps, Join(("a", "b"))]))


@pytest.mark.parametrize("text", ["plain", "it's", '"so"', """'a' "b" '""", "') or ('"])
def test_a_literal_is_its_text(text):
    assert lxml_html.fromstring("<p/>").xpath(literal(text)) == text
