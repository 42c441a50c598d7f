"""`capture`, `extract` on an address, and what holds for any page in the browser."""

import pytest

import schemafilter
from schemafilter.api.capture import _file_name
from schemafilter.browser.boxes import add_boxes
from schemafilter.browser.fetcher import Browsing, Manners, fetching, tell_notes
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages
from two_sites import books, books_in, books_of, shop_page

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def render():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        with fetching(Manners(delay=0, timeout=20)) as fetch:
            yield lambda url: fetch(url, Browsing()).result()


def by_script(html, milliseconds=0):
    """A page that is empty until its script has run."""
    fill = f"document.body.innerHTML = {html!r}"
    return f"<!DOCTYPE html><body><script>setTimeout(() => {fill}, {milliseconds})</script>"


def with_pager(number, following):
    numbers = "".join(f'<li><a href="/list/{n}">{n}</a></li>' for n in range(1, 5))
    pager = f'<ul class="pager">{numbers}<li><a href="{following}">Next</a></li></ul>'
    return by_script(shop_page(number) + pager)


def test_a_script_built_list_is_followed_saved_and_extracted(server, run, tmp_path):
    server.serve("/robots.txt", "User-agent: *\nCrawl-delay: 1", type="text/plain")
    for number in range(1, 5):
        server.serve(f"/list/{number}", with_pager(number, f"/list/{number + 1}"))
    urls = server.url("/list/1"), server.url("/lost")
    done = run("capture", *urls, "-o", "pages", "--follow-next", 2, "--delay", 0)
    assert done.returncode == 1
    assert f"{server.url('/lost')}: HTTP 404 Not Found" in done.stderr.splitlines()
    assert server.paths == ["/robots.txt", "/list/1", "/list/2", "/list/3", "/lost"]
    times = dict(server.requests)
    assert times["/list/3"] - times["/list/2"] >= 1
    assert "earlier capture" not in done.stderr
    records = schemafilter.extract(tmp_path / "pages", visual="off", passes=[])
    assert books_in(records) == books_of([1, 2, 3])
    assert records[0]["url"] == server.url("/b/1/0")


def test_extract_takes_addresses_and_opens_each_once(server):
    urls = [server.serve(f"/{number}", by_script(shop_page(number))) for number in (1, 2)]
    records = schemafilter.extract(urls, visual="off", passes=[])
    assert books_in(records) == books(1) + books(2)
    assert (records[0]["_page"], records[0]["url"]) == (urls[0], server.url("/b/1/0"))
    assert server.paths == ["/robots.txt", "/1", "/2"]


def test_a_snapshot_keeps_its_text_styles_and_address(render, server, other_site, tmp_path):
    server.serve("/inner.css", "#a { width: 70px }", type="text/css")
    server.serve("/outer.css", "@import 'inner.css'; body { margin: 0 }", type="text/css")
    remote = other_site.serve("/cdn.css", "#a { height: 30px }", type="text/css")
    html = (
        "<meta charset=koi8-r><link rel=stylesheet href=/outer.css>"
        f"<link rel=stylesheet href={remote}>"
        "<style id=s></style><div id=a>Да</div><p id=b>light</p><script>"
        "s.sheet.insertRule('#a { margin-left: 5px }');"
        "b.attachShadow({mode: 'open'}).innerHTML = 'dark <slot></slot>'</script>"
    )
    server.serve("/new/", html.encode("koi8_r"), type="text/html")
    source = render(server.serve("/old", status=302, Location="/new/"))
    (tmp_path / "page.html").write_bytes(source.data)
    page = load_page(next(find_pages(tmp_path)))
    assert (page.body.text, page.url) == ("Да dark light", server.url("/new/"))
    assert page.root.find(".//script") is None
    add_boxes([page], "on")
    assert page.box(page.body.children[0]) == (5, 0, 70, 30)


def test_what_robots_txt_forbids_is_never_asked_for(render, server):
    server.serve("/robots.txt", "User-agent: schemafilter\nDisallow: /private", type="text/plain")
    private = server.serve("/private", "<p>a")
    assert render(private).problem == "the site's robots.txt forbids it"
    detour = server.serve("/detour", status=302, Location="/private")
    assert render(detour).problem == f"it leads to {private}, and the site's robots.txt forbids it"
    assert server.paths == ["/robots.txt", "/detour"]


def test_each_kind_of_failure_names_its_cause(render, server):
    assert render(server.serve("/a", status=500)).problem == "HTTP 500 Internal Server Error"
    data = server.serve("/b", "{}", type="application/json")
    assert render(data).problem == "it is application/json, not an HTML page"
    paper = server.serve("/c", "%PDF-1.4", type="application/pdf")
    assert render(paper).problem == "it is application/pdf, not an HTML page"


def test_it_waits_for_a_selector_scrolls_and_gives_up_in_time(server, tmp_path):
    feed = """<p>0</p><style>p { height: 2000px }</style><script>
        setTimeout(() => document.body.id = "late", 900);
        onscroll = () => {
            const count = document.querySelectorAll("p").length;
            if (count < 3 && scrollY + innerHeight >= document.body.scrollHeight - 50)
                document.body.insertAdjacentHTML("beforeend", `<p>${count}</p>`);
        }</script>"""
    urls = [server.serve("/hangs", None), server.serve("/feed", feed)]
    result = schemafilter.capture(urls, tmp_path, wait_for="#late", scroll=True, delay=0, timeout=5)
    assert [str(failure) for failure in result.failures] == [
        f"{urls[0]}: timed out after 5 s waiting for it to load"
    ]
    page = load_page(next(find_pages(result.saved[urls[1]])))
    assert (page.body.text, page.body.get("id")) == ("0 1 2", "late")


def test_pages_left_by_a_longer_capture_are_kept_and_named(server, tmp_path, caplog):
    url = server.serve("/list", "<p>a")
    older = tmp_path / _file_name(url, 2)
    older.write_text("<p>b")
    schemafilter.capture(url, tmp_path, delay=0)
    assert f"left 1 more of its pages, such as {older}" in caplog.text
    assert older.exists()


def test_a_not_found_page_is_a_failure_whatever_headers_it_has(render, server):
    url = server.serve("/gone", "<p>Not here", status=404, Location="/")
    assert render(url).problem.startswith("HTTP 404")


def test_controls_named_like_a_forms_own_members_do_not_break_the_snapshot(render, server):
    controls = "".join(
        f"<input name={name}>" for name in ("sheet", "matches", "childNodes", "append", "children")
    )
    source = render(server.serve("/form", f"<form>{controls}<p>Find a book</p></form>"))
    assert load_page(source).body.text == "Find a book"


def test_nothing_is_prefetched_behind_the_back_of_robots_txt(render, server):
    server.serve("/robots.txt", "User-agent: *\nDisallow: /private", type="text/plain")
    rules = '{"prefetch": [{"urls": ["/private/b"]}], "prerender": [{"urls": ["/private/c"]}]}'
    html = f"<link rel=prefetch href=/private/a><script type=speculationrules>{rules}</script><p>a"
    assert render(server.serve("/page", html)).problem is None
    assert server.paths == ["/robots.txt", "/page"]


def test_no_page_of_another_site_is_opened(render, server, other_site):
    away = other_site.serve("/away", "<p>a")
    refusal = f"it leads to {away}, and it is on another site. Try: --allow-host 127.0.0.1:"
    assert render(server.serve("/a", status=302, Location=away)).problem.startswith(refusal)
    assert render(server.serve("/b", f"<script>location = '{away}'</script>")).problem.startswith(
        refusal
    )
    html = f"<p>a<iframe src={away}></iframe><script>open('{away}')</script>"
    html += f"<a id=t href={away} target=_blank></a><script>t.click()</script>"
    assert render(server.serve("/c", html)).problem is None
    assert other_site.paths == []


def test_a_page_that_is_not_unrolled_says_that_it_has_more(render, server, doubts):
    tell_notes(render(server.serve("/", shop_page(1) + "<button>Load more</button>")))
    assert doubts[0].message.endswith(f"use: schemafilter crawl {server.url('/')}")
