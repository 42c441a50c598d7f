"""A wrapper gives no records from a page that is not its own, and never loses any quietly."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

import schemafilter
from schemafilter.wrapper.model import FORMAT, Field, Learned, Locator, Part, Selector, WrapperFile
from sites import BOOKS, THIRD, as_records, card, learn, learn_books, listing, records, shell

SCRIPT = "<script>start()</script>"


def as_released(wrapper):
    """The first release kept no phrases, and no landmarks for detail pages."""
    locator = replace(wrapper.data.locator, phrases=[], passed_labels=[])
    if wrapper.data.records == "page":
        locator.landmarks = []
    return schemafilter.Wrapper(replace(wrapper.data, locator=locator))


@pytest.fixture(scope="module", params=[lambda one: one, as_released], ids=["new", "released"])
def version(request):
    return request.param


@pytest.fixture(scope="module")
def wrapper(version):
    return version(learn_books())


def book_page(title, author, price, more=""):
    about = f"{title} is a book by {author}, printed on good paper and bound to last for years."
    rows = f"<li>Author: {author}</li><li>Price: {price}</li>{more}"
    return shell(f'<h1>{title}</h1><p class="about">{about}</p><ul class="facts">{rows}</ul>')


@pytest.fixture(scope="module")
def details(version):
    return version(learn(*(book_page(*book) for book in BOOKS[:4]), records="page"))


def said(wrapper, html, caplog):
    caplog.clear()
    return records(wrapper, html), caplog.messages


def test_a_sound_page_is_read_without_a_word(wrapper, caplog):
    assert said(wrapper, listing(THIRD), caplog) == (as_records(THIRD), [])


def test_a_moved_list_is_taken_and_mentioned(wrapper, caplog):
    page = listing(THIRD, around='<section id="new"><ul class="books">{}</ul></section>')
    assert said(wrapper, page, caplog) == (
        as_records(THIRD),
        ["Not sure about <html>: the list has moved from ul.books to section#new ul.books"],
    )


def test_the_same_markup_on_another_site_gives_no_records(wrapper):
    rows = "".join(f"<li><h2>{t}</h2><span>{a}</span> <span>{p}</span></li>" for t, a, p in THIRD)
    with pytest.raises(schemafilter.MisfitError):
        wrapper.extract(html=f'<body><div class="other"><ul>{rows}</ul></div></body>')


def test_other_values_in_the_sites_own_frame_give_no_records(version):
    def hit(title, author, _):
        about = f"a book that {author.lower()} wrote long ago and that people still read today"
        return f'<div class="hit"><h3>{title}</h3><p>{about}</p></div>'

    wrapper = version(learn_books(hit, around='<div id="hits">{}</div>'))
    steps = "".join(
        f"<div><h3>STEP {n}/3:</h3><p>Enter PIN #{n}, then OK.</p></div>" for n in "123"
    )
    with pytest.raises(schemafilter.MisfitError):
        wrapper.extract(html=shell(f"<section>{steps}</section>"))


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ('<ul class="books"></ul><p>Too many requests. Try again in a minute.</p>', "refused"),
        ('<ul class="books"></ul><p>Zu viele Anfragen.</p>', "refused"),
        ("<p>访问过于频繁</p>", "refused"),
        ('<ul class="books"><li>Loading…</li></ul>', "not finished loading"),
        ('<p>0 results</p><ul class="books"><li>Cargando</li></ul>', "not finished loading"),
        ('<ul class="books"><li class="spinner">Hleð inn</li></ul>', "not finished loading"),
        ('<ul class="books" aria-busy="true"></ul>', "not finished loading"),
        ('<form><label>Lykilorð <input type="password"></label></form>', "asks for a login"),
        ("<h1>Page not found</h1>", "error page"),
        (f'<ul class="books"></ul>{SCRIPT}', "nothing says that there are no results"),
        (f'<ul class="books"></ul><p hidden>No results</p>{SCRIPT}', "nothing says"),
    ],
)
def test_a_blocked_or_unloaded_page_is_a_failure(wrapper, content, why):
    with pytest.raises(schemafilter.MisfitError, match=why):
        wrapper.extract(html=shell(content))


@pytest.mark.parametrize(
    "content",
    [
        '<p>Your search for "access denied" did not match any books.</p>',
        '<p><b>0</b> results</p><ul class="books"></ul>',
        "<p>Leider keine Treffer.</p>",
        '<ul class="books"><li>該当する商品はありません</li></ul>',
        '<ul class="books"></ul><p class="search-empty">Engar bækur fundust</p>',
    ],
)
def test_a_page_that_says_it_has_no_results_has_none(wrapper, content, caplog):
    assert said(wrapper, shell(content + SCRIPT), caplog) == ([], [])


@pytest.mark.parametrize(
    "content",
    [
        '<ul class="books"><li>The shelf is bare!</li></ul>',
        '<ul class="books"></ul><p>The shelf is bare!</p>',
        "<p>The shelf is bare!</p>",
    ],
)
def test_an_unknown_notice_means_no_results_and_is_quoted(wrapper, content, caplog):
    assert said(wrapper, shell(content + SCRIPT), caplog) == (
        [],
        ['Not sure about <html>: it says "The shelf is bare!", which is taken to mean no results'],
    )


def test_suggestions_under_no_results_are_no_records(wrapper):
    others = "".join(card(*book) for book in BOOKS)
    page = shell(f'<h2>No results</h2><ul class="books"></ul><aside><ul>{others}</ul></aside>')
    assert records(wrapper, page) == []


@pytest.mark.parametrize("title", ["Much Ado About Nothing", "No Results Found"])
def test_a_title_in_a_redesigned_list_is_no_notice(wrapper, title):
    row = "<tr><td>{}</td><td>{}</td><td>{}</td></tr>".format
    with pytest.raises(schemafilter.MisfitError):
        wrapper.extract(html=listing([(title, "Anon", "$1"), *THIRD], row, "<table>{}</table>"))


@pytest.mark.parametrize("end", ["$10.", "North and", '$5.20</span></li>\n<li class="book"><h2>'])
def test_a_record_that_is_cut_off_is_left_out_and_named(wrapper, end, tmp_path):
    page = listing(THIRD)
    (tmp_path / "cut.html").write_text(page[: page.index(end) + len(end)])
    result = schemafilter.extract(tmp_path, wrappers=wrapper)
    assert [one["price"] for one in result] == ["$6.95", "$5.20"]
    assert "cut.html: it ends in the middle of record 3" in str(result.failures[0])


def test_no_cut_goes_unmentioned_or_gives_part_of_a_value(wrapper):
    page = listing(THIRD)
    for end in range(page.index("<nav"), page.index("</ul>"), 3):
        reading = wrapper.read(schemafilter.parse_page(page[:end]))
        assert reading.misfit or reading.cut or reading.remarks, page[:end]
        prices = [one["price"] for one in reading.records]
        assert prices == [price for *_, price in THIRD][: len(prices)]


def test_a_page_may_leave_out_the_end_tags_that_html_does_not_ask_for(wrapper, caplog):
    page = listing(THIRD).replace("</body></html>", "").replace("</li>", "")
    assert said(wrapper, page, caplog) == (as_records(THIRD), [])


def test_records_in_other_markup_are_mentioned(wrapper, caplog):
    other = "<div><b>Ivanhoe</b><p>Walter Scott</p><p>$8.20</p></div>"
    banner = (
        "<div><b>Free delivery!</b><p>On all orders, this week only, while stocks last.</p></div>"
    )
    _, messages = said(wrapper, listing(THIRD).replace("</ul>", f"{banner}{other}</ul>"), caplog)
    assert messages == [
        "Not sure about <html>: the wrapper leaves out 1 of 5 items that look like records,"
        ' such as "Ivanhoe Walter Scott $8.20"'
    ]


def test_a_new_labelled_value_is_mentioned(wrapper, details, caplog):
    page = listing(THIRD).replace("$6.95</span>", "$6.95</span><p>Edition: second</p>")
    assert said(wrapper, page, caplog)[1] == [
        'Not sure about <html>: the wrapper has no field for "Edition"'
    ]
    found, messages = said(details, book_page(*THIRD[0], "<li>Edition: second</li>"), caplog)
    assert found[0]["price"] == "$6.95"
    assert messages == ['Not sure about <html>: the wrapper has no field for "Edition"']
    assert said(details, book_page(*THIRD[0]), caplog)[1] == []


@pytest.mark.parametrize(
    "page",
    [
        shell("<h1>404</h1><p>Sorry, we could not find that page.</p>"),
        shell("<h1>ÚPS!</h1><p>Villa 17.</p>"),
        "<body><h1>Rain Tomorrow</h1><p>It will be wet.</p></body>",
        book_page(*THIRD[0]).partition("6.95")[0] + "6",
    ],
)
def test_a_detail_wrapper_refuses_what_is_no_whole_page_of_its_own(details, page):
    with pytest.raises(schemafilter.MisfitError):
        details.extract(html=page)


def test_the_closing_line_counts_empty_pages_and_a_remark_is_not_repeated(
    wrapper, tmp_path, caplog
):
    moved = listing(THIRD, around='<section><ul class="books">{}</ul></section>')
    for number, page in enumerate([moved] * 13 + [shell("<p>No results.</p>")] * 2):
        (tmp_path / f"{number}.html").write_text(page)
    caplog.set_level("INFO")
    schemafilter.extract(tmp_path, wrappers=wrapper, output=tmp_path / "out.csv", jobs=1)
    assert len(caplog.messages) == 12
    assert caplog.messages[-2] == "On 3 more pages, the list has moved."
    assert caplog.messages[-1].startswith("Wrote 52 records from 15 pages (2 with no results) to")


def test_a_sound_page_loads_no_plugin(wrapper, details, tmp_path):
    wrapper.save(tmp_path / "list.json")
    details.save(tmp_path / "page.json")
    program = f"""
import sys, schemafilter
assert schemafilter.Wrapper.load("list.json").extract(html={listing(THIRD)!r})
assert schemafilter.Wrapper.load("page.json").extract(html={book_page(*THIRD[0])!r})
print(sorted({{"pluggy", "numpy"}} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout == "[]\n"


def test_strict_fails_a_notice_that_is_only_taken_to_mean_no_results(run, tmp_path):
    learn_books().save(tmp_path / "shop.json")
    (tmp_path / "1.html").write_text(shell("<p>The shelf is bare!</p>"))
    done = run("extract", "1.html", "-w", "shop.json", "--strict", "--quiet")
    assert (done.returncode, done.stderr[:21]) == (1, "Not sure about 1.html")


def test_a_wrapper_of_only_selectors_refuses_another_sites_page():
    own = shell("<h1>Walden</h1>")
    field = Field(name="title", slot="s1", select=[Selector(xpath="//h1")])
    locator = Locator(weights={"s1": 1.0}, landmarks=[".top", ".foot", "#content"])
    data = WrapperFile(
        format=FORMAT,
        records="page",
        learned=Learned(),
        fields=[field],
        locator=locator,
        template=Part(tag="body"),
    )
    assert records(schemafilter.Wrapper(data), own) == [{"title": "Walden"}]
    with pytest.raises(schemafilter.MisfitError):
        schemafilter.Wrapper(data).extract(html="<body><main><h1>Emma</h1></main></body>")
