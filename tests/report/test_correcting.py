"""Point and click in the report, from the click to the examples that it saves."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import schemafilter
from report.views import Report, within
from schemafilter.doubts import Doubt
from schemafilter.report.records import report_records
from schemafilter.wrapper.model import Field, Selector
from schemafilter.wrapper.wrapper import Wrapper

LAMPS = [
    ("Brass desk lamp", "$40.00", "$55.00", "Ships in 3 days"),
    ("Paper floor lamp", "$72.50", "$90.00", "Ships in 5 days"),
    ("Glass pendant", "$18.25", "$24.00", "Ships in 2 days"),
    ("Copper wall light", "$33.10", "$41.00", "Ships in 9 days"),
]
SHOPS = [("Leeds", "0113 496 0001"), ("York", "01904 496 002"), ("Hull", "01482 496 003")]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    lamps = "".join(
        f'<li class="lamp"><h3><a href="/l/{n}">{name}</a></h3><p class="price">{price}</p>'
        f'<p class="was">{was}</p><p class="note">{note}</p></li>'
        for n, (name, price, was, note) in enumerate(LAMPS)
    )
    shops = "".join(f"<li><h4>{town}</h4><p>{phone}</p></li>" for town, phone in SHOPS)
    path = tmp_path_factory.mktemp("saved") / "it's $HOME.html"
    path.write_text(f"<h1>Lamps</h1><main><ul>{lamps}</ul></main><aside><ol>{shops}</ol></aside>")
    return path


@pytest.fixture(scope="module")
def wrapper(page, registry):
    return schemafilter.learn([page], fields=["title", "price"], visual="off", registry=registry)


@pytest.fixture(scope="module")
def report(page, wrapper, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "lamps.html"
    report_records(wrapper, [page], path, visual="on")
    return path


class Reader:
    def __init__(self, tab):
        self.tab = tab

    def click(self, text):
        """Click where the picture shows a text."""
        data = json.loads(self.tab.get_attribute(".screen", "data-table"))
        x, y, width, height = next(
            pick[2] for pick in data["sheets"][0]["picks"] if pick[0] == text
        )
        to_screen = (
            "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
        )
        point = self.tab.locator("svg").evaluate(to_screen, [x + width / 2, y + height / 2])
        self.tab.mouse.click(point["x"], point["y"])

    def enter(self, text):
        self.tab.keyboard.type(text)
        self.tab.keyboard.press("Enter")

    def texts(self, selector):
        return [text.strip() for text in self.tab.locator(selector).all_text_contents()]

    def save(self):
        with self.tab.expect_download() as download:
            self.tab.click(".save")
        assert download.value.suggested_filename == "examples.jsonl"
        return download.value.path().read_text("utf-8")

    def examples(self):
        rows = map(json.loads, self.save().splitlines())
        return [{key: value for key, value in row.items() if key != "_page"} for row in rows]


@pytest.fixture
def reader(tab, report):
    errors = []
    tab.on("pageerror", errors.append)
    tab.goto(report.as_uri())
    yield Reader(tab)
    assert errors == []


@pytest.mark.browser
def test_a_clicked_value_becomes_the_column_in_every_row(reader, page):
    reader.click("$90.00")
    assert reader.texts(".effect") == ["4 of 4 rows have a value in this place."]
    assert reader.tab.locator("rect.alike").count() == 4
    reader.enter("price")
    assert reader.texts("td.touched") == [was for _, _, was, _ in LAMPS]
    assert reader.examples() == [
        {"title": "Brass desk lamp", "price": "$55.00"},
        {"title": "Paper floor lamp", "price": "$90.00"},
    ]
    command = shlex.split(reader.texts(".command code")[0])
    assert command == ["schemafilter", "extract", str(page), "--examples", "examples.jsonl"]


@pytest.mark.browser
def test_a_value_can_be_cut_short_and_a_link_taken(reader):
    reader.click("Ships in 5 days")
    reader.tab.fill("[name=value]", "5")
    reader.tab.focus("[name=column]")
    reader.enter("days")
    assert reader.texts("td.touched") == ["3", "5", "2", "9"]
    reader.click("Glass pendant")
    reader.tab.select_option("[name=way]", label="its link")
    reader.enter("url")
    assert [(row["days"], row["url"]) for row in reader.examples()] == [
        ("5", "/l/1"),
        (None, "/l/2"),
    ]


@pytest.mark.browser
def test_columns_are_renamed_dropped_and_brought_back_by_keyboard(reader):
    keys = reader.tab.keyboard
    reader.tab.locator(".node", has_text="price").focus()
    keys.press("Enter")
    reader.enter("title")
    assert reader.tab.evaluate("document.activeElement.validationMessage").startswith("Another")
    keys.press("Control+a")
    reader.enter("2024 <b>cost</b>")
    assert reader.texts(".records thead .name") == ["title", "2024 <b>cost</b>"]
    for key in ("Shift+Tab", "Enter", "Tab", "Tab", "Enter"):
        keys.press(key)
    assert reader.examples() == [{"2024 <b>cost</b>": "$40.00"}, {"2024 <b>cost</b>": "$72.50"}]
    reader.tab.click(".undo")
    assert list(reader.examples()[0]) == ["title", "2024 <b>cost</b>"]


@pytest.mark.browser
def test_a_value_of_another_list_is_found_by_keyboard_and_picks_that_list(reader):
    for text, name in (("york", "town"), ("496 002", "phone")):
        reader.tab.fill(".search", text)
        reader.tab.locator(".matches button").press("Enter")
        reader.enter(name)
    assert reader.texts(".records td") == [text for shop in SHOPS for text in shop]
    assert reader.examples() == [{"town": town, "phone": phone} for town, phone in SHOPS[:2]]


@pytest.mark.browser
def test_a_value_outside_every_list_makes_the_page_one_record(reader):
    reader.click("Lamps")
    reader.enter("heading")
    assert reader.examples() == [{"heading": "Lamps"}]
    assert reader.texts(".command code")[0].endswith("--records page")


@pytest.mark.browser
def test_a_field_with_a_selector_has_its_box(page, wrapper, tmp_path):
    select = [Selector(xpath=".//p[@class='note']", cut=r"\d+")]
    days = Field(name="days", slot="days", select=select)
    data = wrapper.data.__copy__()
    data.fields, data.steps = [*data.fields, days], []
    report_records(Wrapper(data), [page], tmp_path / "r.html", visual="on")
    assert Report(tmp_path / "r.html").texts("//rect/title").count("days") == 4


def test_confidence_and_doubts_are_shown(page, wrapper, tmp_path):
    doubts = [Doubt("of price: it may be <the old one>", remedy="--example price=$40.00")]
    for field, confidence in zip(wrapper.data.fields, (0.97, 0.42), strict=False):
        field.confidence = confidence
    report_records(wrapper, [page], tmp_path / "r.html", doubts=doubts, visual="off")
    seen = Report(tmp_path / "r.html")
    assert seen.texts(within("node") + "/small") == ["97% sure", "42% sure"]
    assert seen.texts(within("unsure")) == ["42% sure"]
    assert seen.texts(within("doubts")) == [str(doubts[0])]


def rename_and_drop(reader):
    reader.click("$90.00")
    reader.enter("list price")
    reader.tab.locator(".node", has_text="price").click()
    reader.tab.click(".drop")
    reader.tab.locator(".node", has_text="title").click()
    reader.enter("Lamp")
    return [{"Lamp": name, "list price": was} for name, _, was, _ in LAMPS]


def take_the_other_list(reader):
    for text, name in zip(SHOPS[1], ("town", "phone"), strict=True):
        reader.tab.fill(".search", text)
        reader.tab.click(".matches button")
        reader.enter(name)
    return [{"town": town, "phone": phone} for town, phone in SHOPS]


@pytest.mark.browser
@pytest.mark.parametrize("correct", [rename_and_drop, take_the_other_list])
def test_the_command_gives_the_table_that_the_report_previews(reader, correct, tmp_path):
    wanted = correct(reader)
    assert reader.texts(".records td") == [value for row in wanted for value in row.values()]
    (tmp_path / "examples.jsonl").write_text(reader.save(), "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.check_output(
        ["bash", "-c", reader.texts(".command code")[0]],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
    )
    records = [json.loads(line) for line in printed.splitlines()]
    assert [
        {name: record[name] for name in record if name != "_page"} for record in records
    ] == wanted


@pytest.mark.parametrize("run", [schemafilter.learn, schemafilter.extract])
def test_a_run_hands_over_its_doubts_and_its_pages_as_given(run, page, tmp_path, registry):
    options = {"visual": "off", "report": tmp_path / "r.html", "registry": registry}
    run(str(page.parent), examples={"price": "$40.00", "maker": "Nobody at all"}, **options)
    seen = Report(tmp_path / "r.html")
    assert "Nobody at all" in seen.texts(within("doubts"))[0]
    command = json.loads(seen.root.xpath("//@data-table")[0])["command"]
    assert shlex.split(command)[2] == str(page.parent)
