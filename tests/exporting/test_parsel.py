import json
import subprocess
import sys
import types
from pathlib import Path

import pytest
from parsel import Selector
from scrapy.http import HtmlResponse

import schemafilter
from exporting import sites
from exporting.sites import URL, page, values
from schemafilter.schema.steps import Columns, Join, Lift, Rename, Split, Strip
from schemafilter.wrapper.model import Field, Pick
from schemafilter.wrapper.model import Selector as Own

FIXTURES = Path(__file__).parents[2] / "fixtures"


def module_of(wrapper):
    module = sys.modules["exported"] = types.ModuleType("exported")
    exec(schemafilter.export(wrapper, to="parsel"), vars(module))
    return module.extract


def both(wrapper, html):
    """The module's records, once it is known that they are the wrapper's."""
    wanted = [
        {key: one[key] for key in wrapper.columns} for one in wrapper.extract(html=html, url=URL)
    ]
    got = module_of(wrapper)(html, URL)
    assert json.dumps(got) == json.dumps(wanted)
    return got


def test_labels_and_hidden_text_go_and_addresses_are_absolute_and_not_placeholders(cards):
    assert both(cards, page(sites.card, [12, 13]))[1] == {
        "title": "Lolita",
        "url": "https://shop.example/b/13",
        "price": "$13.50",
        "author": "Gil Scott",
        "badge": "Save 13%",
        "image": "https://shop.example/i/13.jpg",
    }


def test_a_list_within_a_record_is_a_list_of_objects():
    records = both(sites.offers_wrapper(), page(sites.offers, [12, 13]))
    assert values(values(records)[0][-1]) == [["Stall 120", "$12.00"], ["Stall 121", "$12.10"]]


def test_a_record_over_several_siblings_does_not_borrow_from_the_next(registry):
    wrapper = sites.learn(registry, sites.term, "<dl>{}</dl>")
    records = values(both(wrapper, page(sites.term, [12, 13], "<dl>{}</dl>")))
    assert [one[2:] for one in records] == [["Flo Rida", None], ["Gil Scott", "Only 15 left"]]


def test_rows_that_take_turns_make_one_record():
    wrapper = sites.two_rows_wrapper()
    records = values(both(wrapper, page(sites.two_rows, [12, 13], "<table>{}</table>")))
    assert [sorted(one) for one in records] == [
        ["1912", "Candide", "Flo Rida"],
        ["1913", "Gil Scott", "Lolita"],
    ]


@pytest.mark.parametrize("around", [sites.TABLE, sites.TABLE.replace("{}", "<tbody>{}</tbody>")])
def test_a_table_is_read_with_or_without_tbody(registry, around):
    records = both(sites.learn(registry, sites.row, sites.TABLE), page(sites.row, [12], around))
    assert records == [{"title": "Candide", "author": "Flo Rida", "year": "1912"}]


def test_loose_text_keeps_its_highlights_and_leaves_out_its_neighbour(registry):
    records = both(sites.learn(registry, sites.snippet), page(sites.snippet, [12, 13]))
    assert values(records)[0][1:] == [
        "May 13, 2020",
        "A tale that Flo Rida tells of whales and 14 ships",
    ]


def test_optional_rows_are_found_by_their_whole_labels(registry):
    html = page(sites.facts, [12, 13]).replace("<p><b>ISBN:</b> 9713-1</p>", "")
    assert values(both(sites.learn(registry, sites.facts), html)) == [
        ["Candide", None, "9712-1", None],
        ["Lolita", "Gil Scott", None, "97813-2"],
    ]


def test_a_new_paragraph_does_not_join_a_short_value():
    html = page(sites.offers, [12, 13]).replace("1912</p>", "1912</p><p>Second edition</p>")
    records = both(sites.offers_wrapper(), html)
    assert values(records)[0][1] == "Flo Rida, 1912"


def test_a_page_that_is_one_record_is_read(registry):
    def detail(n):
        return f"<body><h1>{sites.TITLES[n]}</h1><div><p>Pages: {n}00</p><p>Year: 19{n}0</p></div>"

    pages = [schemafilter.parse_page(detail(n), name=str(n)) for n in (1, 2, 3)]
    wrapper = schemafilter.learn(pages, records="page", visual="off", registry=registry)
    assert both(wrapper, detail(4)) == [{"title": "Beloved", "pages": "400", "year": "1940"}]


def test_the_steps_run(cards):
    steps = [
        Split("author", ("first", "last"), {"1 words before": 1.0}),
        Join(("title", "price")),
        Strip("badge", "Save"),
        Lift("image", "none", "lifted"),
        Rename({"last": "surname"}),
        Columns({"what": "title", "who": "surname", "off": "badge", "isbn": None}),
    ]
    assert both(cards.with_steps(steps), page(sites.card, [12, 13]))[1] == {
        "what": "Lolita $13.50",
        "who": "Scott",
        "off": "13%",
        "isbn": None,
    }


def test_a_match_without_the_usual_fields_is_no_record(cards):
    html = page(sites.card, [12, 13]).replace("</ul>", '<li class="book"><h2>Advert</h2></li></ul>')
    assert [one["title"] for one in both(cards, html)] == ["Candide", "Lolita"]


def test_a_dropped_field_costs_no_record(cards):
    cards.data.fields = [one for one in cards.data.fields if one.name == "badge"]
    assert both(cards, page(sites.card, [12, 13])) == [{"badge": None}, {"badge": "Save 13%"}]


def test_it_takes_a_response_or_a_selector_and_leaves_them_as_they_were(cards):
    response = HtmlResponse(URL, body=page(sites.card, [12, 13]), encoding="utf-8")
    before, extract = response.selector.get(), module_of(cards)
    assert extract(response)[0]["url"] == "https://shop.example/b/12"
    assert extract(response.selector, URL) == extract(response)
    assert response.selector.get() == before


@pytest.mark.parametrize("html", ["", "<p>Gone</p>", '{"error": 404}'])
def test_another_kind_of_page_gives_no_records(cards, html):
    assert module_of(cards)(html) == module_of(cards)(Selector(html, type="html")) == []


def test_it_runs_where_schemafilter_cannot_be_imported(cards, tmp_path):
    schemafilter.export(cards, to="parsel", output=tmp_path / "shop.py")
    script = (
        "import sys; sys.modules['schemafilter'] = sys.modules['msgspec'] = None; import shop;"
        "print(shop.extract(sys.stdin.read())[0]['title'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=page(sites.card, [12]),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.stdout, done.stderr) == ("Candide\n", "")


@pytest.mark.parametrize(
    "text",
    ["it's", 'say "so"', "'\"", '"""\nraise SystemExit\n"""', "\\", "a\rb\0\u202e\u2028", "{x}"],
)
def test_page_text_stays_text_in_the_module(cards, text):
    author = next(one for one in cards.data.fields if one.name == "author")
    author.name = author.prefix = author.suffix = text
    cards.data.locator.unless = [text]
    cards.data.learned.base_url = text
    form = cards.data.compiled
    form.digest = cards.data.digest()
    for branch in (branch for branch in form.record.walk() if branch.text == author.slot):
        branch.picks = [Pick(tag=text, has=[f"label:{text}", f".{text}", f"#{text}"])]
    records = module_of(cards.with_steps([Strip(text, text)]))(page(sites.card, [12]), URL)
    assert (records[0]["title"], records[0][text]) == ("Candide", None)


def test_a_label_with_both_kinds_of_quote_is_found(registry):
    def quoted(n, title, name):
        return sites.facts(n, title, name).replace("Editor", """Editor's "pick" by""")

    records = both(sites.learn(registry, quoted), page(quoted, [12, 13]))
    assert values(records)[1][1] == "Gil Scott"


def test_a_cell_that_spans_rows_or_columns_shifts_no_other(registry):
    rows = (
        '<tr><td>Emma</td><td rowspan="2">Jane Austen</td><td>1815</td></tr>'
        "<tr><td>Persuasion</td><td>1817</td></tr>"
        '<tr><td colspan="2">Beowulf</td><td>1000</td></tr>'
        "<tr><td>Kim</td><td>Rudyard Kipling</td><td>1901</td></tr>"
    )
    records = both(sites.learn(registry, sites.row, sites.TABLE), sites.TABLE.format(rows))
    assert [one["year"] for one in records] == ["1815", "1817", "1000", "1901"]


def test_a_header_cell_at_the_start_of_each_row_is_counted(registry):
    def headed(*values):
        return sites.row(*values).replace("<tr>", "<tr><th>#</th>")

    wrapper = sites.learn(registry, headed, "<table>{}</table>")
    records = both(wrapper, page(headed, [12, 13], "<table>{}</table>"))
    assert values(records)[0] == ["Candide", "Flo Rida", "1912"]


def test_an_image_that_has_lost_its_class_is_still_found(registry):
    def lazy(*values):
        return sites.card(*values).replace("<img", '<img class="cover shown"')

    records = both(sites.learn(registry, lazy), page(sites.card, [12, 13]))
    assert records[0]["image"] == "https://shop.example/i/12.jpg"


def test_a_new_element_with_a_class_is_not_taken_for_one_without(registry):
    def learned(*numbers):
        items = "".join(
            f"<li><h2>Book {'abcdefg'[n]}</h2><span>${n}.50</span></li>" for n in numbers
        )
        return f"<ul>{items}</ul>"

    pages = [schemafilter.parse_page(learned(*numbers)) for numbers in ((0, 1, 2), (3, 4, 5))]
    wrapper = schemafilter.learn(pages, visual="off", registry=registry)
    html = learned(6, 1).replace("<span>$6", '<span class="prefix">from</span><span>$6')
    assert both(wrapper, html)[0] == {"title": "Book g", "price": "$6.50"}


@pytest.mark.parametrize(
    ("selector", "value"),
    [
        (Own(xpath="li/h2/a", cut="^(...)"), "Lol"),
        (Own(xpath="li//img", attribute="src"), "/i/13.jpg"),
        (Own(xpath="li", find="price"), "$13.50"),
        (Own(xpath="li/h2 | li/h2/a/@href", join=" at "), "Lolita at ../b/13"),
        (Own(xpath="li", lines=True, nth=0), "Lolita"),
        (Own(label="Author"), "Gil Scott"),
        (Own(fact="meta:og:site_name"), "The Shop"),
        (Own(xpath="li/h2", unit=Own(fact="meta:og:site_name")), "Lolita The Shop"),
        (Own(address=True), URL),
    ],
)
def test_a_fields_own_selector_is_carried(cards, selector, value):
    cards.data.fields.append(Field(name="own", slot="own", select=[Own(xpath="none"), selector]))
    html = '<meta property="og:site_name" content="The Shop">' + page(sites.card, [13])
    assert both(schemafilter.Wrapper(cards.data), html)[0]["own"] == value


@pytest.mark.parametrize(
    "old", ["<del>$20.00</del>", '<b style="text-decoration: line-through">$20.00</b>']
)
def test_a_crossed_out_price_on_a_later_page_is_lifted_out(cards, old):
    html = page(sites.card, [13]).replace("$13.50", f"{old} $13.50")
    assert both(cards, html)[0]["price"] == "$13.50"


@pytest.mark.parametrize(
    ("sample", "site"),
    [("1", "bookshop"), ("2", "lamp-shop"), ("2-embedded", "flats-app"), ("3", "bookshop")],
)
def test_a_wrapper_of_each_format_is_exported_exactly(sample, site):
    wrapper = schemafilter.Wrapper.load(FIXTURES / f"formats/wrapper-{sample}.json")
    for path in (FIXTURES / "sites" / site).glob("*.html"):
        assert both(wrapper, path.read_text("utf-8"))


def test_a_step_that_segments_runs():
    wrapper = schemafilter.Wrapper.load(FIXTURES / "formats/wrapper-2-segment.json")
    html = "<h1>Shops</h1><ul><li class=shop>Wick, Salt Corner, (555) 118-9090</li></ul>"
    assert both(wrapper, html)[0]["town"] == "Wick"


def test_selectors_that_were_tried_on_no_page_raise_a_doubt(caplog):
    schemafilter.export(FIXTURES / "formats/wrapper-1.json", to="parsel")
    assert "Not sure that the selectors are right: they were tried on no page" in caplog.text


def test_a_disabled_button_does_not_say_in_stock(cards):
    stock = Field(name="stock", slot="stock", select=[Own(xpath="li/button", find="availability")])
    cards.data.fields.append(stock)
    html = page(sites.card, [12, 13]).replace("</li>", "<button>Add to cart</button></li>")
    records = both(schemafilter.Wrapper(cards.data), html.replace("<button", "<button disabled", 1))
    assert [record["stock"] for record in records] == [None, "InStock"]


def test_a_field_that_the_pages_lack_is_null_as_in_the_wrapper(cards):
    cards.data.fields.append(Field(name="isbn", slot="absent", fill=0))
    assert both(schemafilter.Wrapper(cards.data), page(sites.card, [12]))[0]["isbn"] is None
