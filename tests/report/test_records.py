"""The report of learn and extract, as far as it needs no browser."""

import pytest

import schemafilter
from report.views import BOOKSHOP, Report, staff, within
from schemafilter import InputError, PageError, parse_page
from schemafilter.browser.boxes import close_browser
from schemafilter.report.records import report_records
from schemafilter.report.sheets import Sheet
from schemafilter.schema.steps import Columns, Join, Rename
from two_sites import jobs_page, shop_page, write_shop

RECORDS = within("records") + "//tbody/tr[not(@class)]"
NODES = within("node")


@pytest.fixture
def report(tmp_path):
    def report(wrappers, pages, **options):
        report_records(wrappers, pages, tmp_path / "report.html", **{"visual": "off", **options})
        return Report(tmp_path / "report.html")

    return report


@pytest.fixture(scope="module")
def shop(registry):
    pages = [parse_page(shop_page(number)) for number in range(3)]
    wrapper = schemafilter.learn(pages, visual="off", registry=registry)
    for field in wrapper.data.fields:
        field.confidence = 0.9
    return wrapper


def test_without_a_browser_it_has_the_fields_and_the_records(report, shop, monkeypatch):
    close_browser()
    monkeypatch.setenv("SCHEMAFILTER_CHROMIUM", "no-such-browser")
    seen = report(shop, [parse_page(shop_page(7))], visual="auto")
    assert seen.texts("//h1") == ["4 records, 3 fields"]
    assert seen.texts("//svg") == []
    assert seen.rows(NODES) == [
        ["title", "text", "100%", "90% sure", "Amber tales 7-0"],
        ["url", "link", "100%", "90% sure", "/b/7/0"],
        ["price", "text", "100%", "90% sure", "$10.50"],
    ]
    assert seen.rows(RECORDS)[1] == ["2", "Birch tales 7-1", "/b/7/1", "$11.50"]


def test_fields_have_the_names_that_the_steps_give_them(report, shop):
    steps = [Join(("title", "price")), Rename({"title": "offer"}), Columns({"offer": "offer"})]
    seen = report(shop.with_steps(steps), [parse_page(shop_page(7))])
    assert seen.rows(NODES) == [["offer", "text", "100%", "90% sure", "Amber tales 7-0 $10.50"]]


def test_a_large_run_is_sampled_and_says_so(report, shop, tmp_path):
    write_shop(tmp_path / "pages", 25)
    seen = report(shop, [tmp_path / "pages"])
    assert seen.texts("//h1") == ["80 records, 3 fields"]
    assert "only the first 20 were read" in seen.texts("//header/p")[0]
    assert len(seen.rows(RECORDS)) == 12


def test_pages_that_gave_nothing_are_listed_once_with_their_reasons(report, shop, tmp_path):
    pages = [parse_page(shop_page(1)), parse_page(jobs_page(1), name="jobs"), tmp_path / "gone.htm"]
    problems = [PageError("jobs", "it is a job board"), PageError("late", "it is empty")]
    assert report(shop, pages, problems=problems).rows(within("problems")) == [
        [
            "jobs : it is a job board",
            "late : it is empty",
            f"{tmp_path / 'gone.htm'} : there is no such file or folder",
        ]
    ]


def test_a_run_in_which_no_page_fits_still_has_a_report(report, shop):
    seen = report(shop, [parse_page(jobs_page(1), name="jobs")])
    assert seen.texts("//h1") == ["0 records, 3 fields"]
    assert seen.texts(within("problems"))[0].startswith("jobs : no records fit this wrapper")


def test_each_wrapper_shows_the_pages_that_it_fits(report, shop, registry):
    jobs = schemafilter.learn(
        [parse_page(jobs_page(number)) for number in range(3)],
        fields=["role", "town"],
        visual="off",
        registry=registry,
    )
    pages = map(parse_page, [jobs_page(5), shop_page(5), shop_page(6)])
    assert report([shop, jobs], pages).texts("//h1") == [
        "8 records, 3 fields",
        "4 records, 2 fields",
    ]


def test_pages_that_are_one_record_each_stand_side_by_side(report, registry):
    markup = "<h1>{}</h1><dl><dt>Town:</dt><dd>{}</dd></dl>"
    values = {"a.html": ("Blue Cafe", "Leeds"), "b.html": ("Old Mill", "York")}
    pages = [parse_page(markup.format(*pair), name=f"in/{name}") for name, pair in values.items()]
    wrapper = schemafilter.learn(pages, records="page", visual="off", registry=registry)
    assert report(wrapper, pages).rows(within("records") + "//tr") == [
        ["", "a.html", "b.html"],
        ["title", "Blue Cafe", "Old Mill"],
        ["town", "Leeds", "York"],
    ]


def test_a_list_shows_each_item_and_a_gap_stays_empty(report, bookshop):
    seen = report(bookshop, [BOOKSHOP / "1.html"])
    assert seen.texts(f"({RECORDS})[3]//li") == ["Mark Twain", "C. D. Warner"]
    assert [row[-1] for row in seen.rows(RECORDS)] == ["", "Signed", "", ""]
    _, kind, fill, _, sample = seen.rows(NODES)[-1]
    assert (kind, fill, sample) == ("text", "25%", "Signed")


def test_long_values_are_cut_and_control_characters_show(report, shop):
    markup = shop_page(0).replace("Amber tales", "\u202eAmber").replace("Birch", "long " * 900)
    titles = [row[1] for row in report(shop, [parse_page(markup)]).rows(RECORDS)]
    assert titles[:2] == ["\ufffdAmber 0-0", "long " * 119 + "long…"]


def test_a_report_replaces_a_report_and_no_other_file(shop, tmp_path):
    (page,) = write_shop(tmp_path, 1)
    with pytest.raises(InputError, match=r"0\.html: the report would overwrite this file"):
        report_records(shop, [page], page, visual="off")
    assert page.read_text() == shop_page(0)
    with pytest.raises(InputError, match="this is a folder"):
        report_records(shop, [page], tmp_path, visual="off")
    (path := tmp_path / "report.html").touch()
    report_records(shop, [page], path, visual="off")
    first = path.read_bytes()
    report_records(shop, [page], path, visual="off")
    assert path.read_bytes() == first


def test_a_list_of_objects_is_a_branch_whose_values_have_its_keys(report, registry):
    offer = '<li class="offer"><b class="seller">{name}</b> <span class="price">{pay}</span></li>'
    offers = ["".join(offer.format(**row) for row in staff(2 + n % 2, 3 * n)) for n in range(6)]
    pages = [parse_page(f"<h1>Lamp {n}</h1><ul>{one}</ul>") for n, one in enumerate(offers)]
    wrapper = schemafilter.learn(
        pages, records="page", all_fields=True, visual="off", registry=registry
    )
    seen = report(wrapper.with_steps([Columns({"title": "title", "items": "items"})]), pages)
    assert [row[0] for row in seen.rows(within("tree") + "/li/ul/li/div")] == ["seller", "price"]
    assert seen.root.xpath(NODES + "/@data-field") == ["0", "1", "1.0", "1.1"]
    assert seen.texts("//td[1]//*[@data-field='1.1']") == ["$10.50", "$11.50"]


def test_pages_with_one_file_name_are_told_apart():
    names = ["site/a/index.html", "site/b/index.html", "site/b/2.html", "2.html"]
    sheets = [Sheet(name, None) for name in names]
    titles = [sheet.title_among(sheets) for sheet in sheets]
    assert titles == ["a/index.html", "b/index.html", "b/2.html", "2.html"]
