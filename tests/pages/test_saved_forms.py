"""Pages as browsers save them, and files that are no pages."""

import base64
import json
import quopri
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import schemafilter
from loopback import Server
from schemafilter import InputError, Limits, PageError, parse_page
from schemafilter.browser.boxes import add_boxes
from schemafilter.browser.chromium import Chromium
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages

TITLES = ["Crème brûlée", "Éclair", "Galette", "Pain d'épices"]
PAGE = "<!doctype html><ul>{}</ul>".format(
    "".join(f'<li><a class="title" href="/c/{n}">{one}</a></li>' for n, one in enumerate(TITLES))
)
RECORDS = [(title, f"https://s.example/c/{n}") for n, title in enumerate(TITLES)]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def extracted(name):
    return [(one["title"], one["url"]) for one in schemafilter.extract(name, visual="off")]


def problems(name, limits=None):
    return [source.problem for source in find_pages([name], limits)]


def mhtml(html, sheets=None, charset="utf-8"):
    parts = [("https://s.example/list", f"text/html; charset={charset}", html.encode(charset))]
    parts += [(address, "text/css", text.encode()) for address, text in (sheets or {}).items()]
    body = "".join(
        f"--B\nContent-Type: {kind}\nContent-Transfer-Encoding: quoted-printable\n"
        f"Content-Location: {address}\n\n{quopri.encodestring(data).decode()}\n"
        for address, kind, data in parts
    )
    head = 'From: <Saved>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="B"\n\n'
    return f"{head}{body}--B--\n".replace("\n", "\r\n").encode()


def har(*contents, status=200):
    entries = [
        {
            "request": {"url": f"https://s.example/{n}"},
            "response": {"status": status, "content": {"mimeType": "text/html", **content}},
        }
        for n, content in enumerate(contents)
    ]
    return json.dumps({"log": {"version": "1.2", "entries": entries}})


@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_mhtml_is_a_page_alone_in_a_folder_and_in_a_zip(charset):
    Path("saved").mkdir()
    Path("saved/1.MHT").write_bytes(mhtml(PAGE, charset=charset))
    with zipfile.ZipFile("saved.zip", "w") as archive:
        archive.write("saved/1.MHT")
    assert extracted("saved/1.MHT") == extracted("saved") == extracted("saved.zip") == RECORDS


def test_mhtml_that_is_cut_short_or_too_large_is_named():
    Path("a.mhtml").write_bytes(mhtml(PAGE)[:-60])
    assert problems("a.mhtml") == ["it holds no whole HTML page, so it is not sound MHTML"]
    assert "--max-page-bytes" in problems("a.mhtml", Limits(page_bytes=99))[0]


@pytest.mark.browser
def test_mhtml_is_drawn_with_the_sheets_that_it_links_for_the_screen():
    links = '<link rel=stylesheet href="/a.css"><link rel=stylesheet media=print href="cid:p">'
    sheets = {
        "https://s.example/a.css": '@import url("b.css"); div { height: 70px }',
        "https://s.example/b.css": "@import 'a.css'; div { width: 30px }",
        "cid:p": "div { height: 1px }",
        "https://ads.example/frame.css": "div { width: 1px }",
    }
    Path("a.mhtml").write_bytes(mhtml(f"<!doctype html>{links}<div>Hi</div>", sheets))
    page = load_page(next(find_pages(["a.mhtml"])))
    add_boxes([page], "on")
    box = page.boxes[page.root.find(".//div")]
    assert (box.width, box.height) == (30, 70)


@pytest.mark.browser
def test_the_mhtml_and_har_that_chromium_writes_are_read(tmp_path):
    with Server() as server, closing(Chromium()) as chromium:
        server.serve("/s.css", "li { height: 77px }", type="text/css")
        url = server.serve("/list", PAGE + "<link rel=stylesheet href=/s.css>")

        async def save():
            context = await chromium.browser.new_context(record_har_path=tmp_path / "a.har")
            await (tab := await context.new_page()).goto(url)
            saved = await (await context.new_cdp_session(tab)).send("Page.captureSnapshot")
            await context.close()
            return saved["data"].encode()

        Path("a.mhtml").write_bytes(chromium.run(save()))
    expected = [(title, server.url(f"/c/{n}")) for n, title in enumerate(TITLES)]
    assert extracted("a.mhtml") == extracted("a.har") == expected
    assert "77px" in next(find_pages(["a.mhtml"])).styles


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_har_gives_its_html_responses(encoding):
    packed = {
        "mimeType": "text/html; charset=windows-1252",
        "encoding": "base64",
        "text": base64.b64encode(PAGE.encode("cp1252")).decode(),
    }
    image = {"mimeType": "image/png", "text": "\udc89PNG"}
    Path("a.har").write_text(har({"text": PAGE}, image, packed), encoding=encoding)
    assert extracted("a.har") == RECORDS * 2


def test_what_a_har_lacks_is_named_and_the_rest_is_read(caplog):
    Path("a.har").write_text(har({}, {"text": "a", "encoding": "base64"}, {"text": PAGE}))
    empty, damaged, sound = problems("a.har")
    assert empty == "the HAR file was saved without its content"
    assert (damaged.startswith("its base64 data is damaged"), sound) == (True, None)
    Path("a.har").write_text(har({"text": PAGE}, status=403))
    assert problems("a.har") == ["there are no HTML pages in this archive"]
    assert caplog.messages == [
        "Not sure that a.har has all its pages: left out responses with the status 403: 1"
    ]
    Path("a.har").write_text("{}")
    assert problems("a.har") == ["it is not a sound HAR file: 'log' is missing"]


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.html", mhtml(PAGE).decode(), "MHTML"),
        ("a.json", har({"text": PAGE}), "a HAR file"),
        ("a.html", json.dumps({"html": PAGE}), "JSON"),
        ("a.html", json.dumps([PAGE]), "JSON"),
        ("a.html", '\n<!-- feed -->\n<rss version="2.0"><item/></rss>', "XML (<rss>)"),
        ("a.xml", '<?xml version="1.0"?><catalog><book/></catalog>', "XML (<catalog>)"),
        ("a.svg", "<svg><text>Hi</text></svg>", "XML (<svg>)"),
        ("a.html", f"const list = `{PAGE}`", "a script"),
        ("a.csv", "title,text\nEmma,<b>new</b>", "a table"),
        ("README.md", "# Books\nSee <b>this</b>.", "Markdown"),
        ("a.webarchive", "bplist00\x01<html>", "a Safari web archive"),
        ("a.html", "%PDF-1.7 <a>", "a binary file"),
    ],
)
def test_a_file_that_is_plainly_not_html_is_refused_as_what_it_is(name, content, what):
    with pytest.raises(PageError) as refusal:
        parse_page(content, name=name)
    assert str(refusal.value).startswith(f"{name}: it is {what}")


@pytest.mark.parametrize(
    "opening",
    [
        '<?xml version="1.0"?>\n',
        "<svg hidden><symbol/></svg>",
        "<product-list>",
        "HTTP/1.1 200 OK\r\nServer: a\r\n\r\n",
        "Warning: undefined index in shop.php\n",
    ],
)
def test_a_page_may_open_oddly(opening):
    assert parse_page(f"{opening}<p>Emma</p>").root.findtext(".//p") == "Emma"


def test_pages_that_give_nothing_are_named_with_their_causes():
    for number in (1, 2):
        Path(f"{number}.html").write_text("<div id=app></div><script src=app.js></script>")
    Path("3.html").write_text('{"error": "<b>busy</b>"}')
    with pytest.raises(InputError, match="empty shell") as refusal:
        schemafilter.extract(["1.html", "2.html", "3.html"], visual="off")
    assert "  3.html: it is JSON, not an HTML page" in str(refusal.value).splitlines()


@pytest.mark.parametrize("line_end", [b"\n", b"\r", b" \r\n"])
def test_mhtml_is_read_whatever_an_editor_did_to_its_line_ends(line_end):
    Path("a.mhtml").write_bytes(mhtml(PAGE).replace(b"\r\n", line_end))
    assert extracted("a.mhtml") == RECORDS
