"""Reports as their reader meets them, in Chromium."""

from dataclasses import replace
from html import escape

import pytest

import schemafilter
from loopback import Server
from report.views import BOOKSHOP, TREE, Report, staff, within, write_rows, write_sources
from schemafilter import Change, parse_page
from schemafilter.checks.baseline import Baseline
from schemafilter.report.check import report_check
from schemafilter.report.clean import report_clean
from schemafilter.report.records import report_records
from schemafilter.report.sync import report_sync
from schemafilter.schema.steps import Rename, Split
from two_sites import shop_page

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def shop_report(tmp_path_factory, bookshop):
    path = tmp_path_factory.mktemp("report") / "shop.html"
    report_records(bookshop, [BOOKSHOP / "1.html", BOOKSHOP / "2.html"], path, visual="on")
    return path


@pytest.fixture
def shop(tab, shop_report):
    tab.mouse.move(0, 0)
    tab.goto(shop_report.as_uri())
    return tab


def texts(tab, selector):
    return [" ".join(text.split()) for text in tab.locator(selector).all_text_contents()]


def lit(tab):
    """What is lit on the page, among the fields and among the records."""
    return [texts(tab, one) for one in ("rect.lit title", ".node.lit .name", "td.lit")]


def test_pointing_at_a_box_lights_its_field_and_its_value(shop):
    shop.locator("rect:visible[data-record='0.1']", has_text="price").hover()
    assert lit(shop) == [["price"], ["price"], ["$9.99"]]
    shop.locator("h1").hover()
    assert lit(shop) == [[], [], []]


def test_pointing_at_a_field_lights_all_its_boxes_and_values(shop):
    shop.locator(".node", has_text="title").hover()
    boxes, fields, values = lit(shop)
    assert (boxes, fields) == (["title"] * 8, ["title"])
    assert values[:4] == ["Walden", "Middlemarch", "The Gilded Age", "Moby-Dick"]


def test_pointing_at_a_value_turns_to_its_page_and_lights_its_box(shop):
    shop.locator("td[data-record='1.2']").first.hover()
    assert lit(shop)[:2] == [["title"], ["title"]]
    assert shop.locator("rect.lit:visible").get_attribute("data-record") == "1.2"
    assert texts(shop, "button[aria-pressed=true]") == ["2.html"]


def test_a_click_holds_the_light_until_escape(shop):
    shop.locator("td", has_text="Moby-Dick").click()
    shop.locator(".node", has_text="price").hover()
    assert lit(shop) == [["title"], ["title"], ["Moby-Dick"]]
    shop.keyboard.press("Escape")
    assert lit(shop) == [[], [], []]


def test_the_keyboard_points_too(shop):
    shop.locator(".node").first.focus()
    shop.keyboard.press("Tab")
    assert lit(shop)[1] == ["url"]


def test_a_box_out_of_sight_is_scrolled_to(tab, tmp_path, registry):
    pages = [parse_page("<style>li { height: 900px }</style>" + shop_page(n)) for n in range(2)]
    wrapper = schemafilter.learn(pages, visual="off", registry=registry)
    report_records(wrapper, pages[:1], tmp_path / "r.html", visual="on")
    tab.goto((tmp_path / "r.html").as_uri())
    tab.locator("td", has_text="Delta tales").hover()
    box, frame = tab.locator("rect.lit").bounding_box(), tab.locator(".sheet").bounding_box()
    assert frame["y"] < box["y"] < frame["y"] + frame["height"] - box["height"]


def test_boxes_hug_the_text_follow_a_split_and_leave_out_what_is_hidden(tmp_path, registry):
    style = (
        "<!DOCTYPE html><style>* { margin: 0; padding: 0 } li { display: block; height: 100px }"
        "a { display: inline-block; width: 300px } .code { display: none }</style>"
    )
    item = '<li><a>{name}</a>{pay} net<span class="code">Z{pay}</span></li>'
    lists = ("".join(item.format(**row) for row in staff(4, start)) for start in (0, 4))
    pages = [parse_page(f"{style}<ul>{items}</ul>") for items in lists]
    example = {"name": "Farid Brandt", "pay": "$10.50 net", "code": "Z$10.50"}
    wrapper = schemafilter.learn(pages, examples=[example], visual="off", registry=registry)
    wrapper = wrapper.with_steps([Split("name", ("first", "last"), {"at a space": 1})])
    report_records(wrapper, pages[:1], tmp_path / "r.html", visual="on")
    seen = Report(tmp_path / "r.html")
    boxes = {
        one[0].text: one.attrib for one in seen.root.xpath("//rect[title][@data-record='0.2']")
    }
    assert {name: box["x"] for name, box in boxes.items()} == {
        "first": "-1",
        "last": "-1",
        "pay": "299",
    }
    assert all(195 < int(box["y"]) < 205 and int(box["width"]) < 200 for box in boxes.values())
    assert seen.texts(within("unseen") + "/../../span[1]") == ["code"]
    assert pages[0].root.find(".//schemafilter-text") is None


def test_a_change_lights_its_types_and_its_cells(tab, tmp_path, registry):
    report_clean(schemafilter.clean(TREE, visual="off", registry=registry), tmp_path / "clean.html")
    tab.goto((tmp_path / "clean.html").as_uri())
    tab.locator(".change", has_text="merge").hover()
    assert [texts(tab, f"{side} .lit .name") for side in (".before", ".after")] == [
        ["t2", "t3"],
        ["t2"],
    ]
    synced = schemafilter.sync(write_sources(tmp_path), registry=registry)
    report_sync(synced, tmp_path / "sync.html")
    tab.goto((tmp_path / "sync.html").as_uri())
    tab.locator(".change").hover()
    assert texts(tab, "td.lit .value") == ["Chloe Dubois", "$50.50"]


def write_all_four(folder, text, address, registry):
    """Put the text wherever a page or a file can: in values, in names and in evidence."""
    live = f'<link rel="stylesheet" href="{address}"><img src="{address}">'
    markup = (shop_page(n).replace("tales", escape(text)).replace("/b/", address) for n in (0, 1))
    pages = [parse_page(live + one, name=text) for one in markup]
    wrapper = schemafilter.learn(pages, visual="off", registry=registry)
    wrapper = wrapper.with_steps([Rename({"price": text})])
    report_records(wrapper, pages[:1], folder / "records.html", visual="on")

    change = Change(text, ("t2", text), (text,), text, {text: [text], "before": [text]}, by=text)
    cleaning = schemafilter.clean(TREE, passes=[], registry=registry)
    report_clean(replace(cleaning, changes=[change]), folder / "clean.html")

    rows = [{text: f"{text} {number}"} for number in range(9)]
    source = write_rows(folder / "rows.jsonl", rows)
    synced = schemafilter.sync([source], registry=registry)
    report_sync(replace(synced, changes=[change]), folder / "sync.html")

    baseline = Baseline.learn([[{text: row["name"]} for row in staff(20)]], registry)
    report_check(schemafilter.check([source], baseline=baseline), folder / "check.html")
    return [folder / f"{name}.html" for name in ("records", "clean", "sync", "check")]


def test_page_text_stays_text_and_no_request_leaves_the_file(tab, tmp_path, registry):
    tab = tab.context.browser.new_page()
    requests, complaints = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", complaints.append)
    with Server() as server:
        address = server.url("/x")
        text = (
            f"\"'></title></script><img src={address} onerror=ran=1><script>ran=1</script>{{{{7}}}}"
        )
        paths = write_all_four(tmp_path, text, address, registry)
        for path in paths:
            tab.goto(path.as_uri())
            tab.locator("td, article").first.click()
            assert text in tab.locator("body").inner_text()
            assert tab.locator("a, img, link, iframe, [src], [onerror]").count() == 0
            assert tab.evaluate("[document.scripts.length, window.ran]") == [1, None]
        assert server.connections == 0
    assert [url for url in requests if not url.startswith("data:")] == [p.as_uri() for p in paths]
    assert complaints == []
