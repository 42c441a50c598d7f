import gzip
import zipfile
import zlib
from pathlib import Path

import pytest

from schemafilter import Limits, PageError
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, limits=None):
    found = {}
    for source in find_pages([name], limits):
        try:
            found[source.name] = load_page(source, limits=limits).body.text
        except PageError as error:
            found[source.name] = error.reason
    return found


def response(path, body, headers="Content-Type: text/html", status="200 OK", extra=""):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://s.example/{path}\r\n{extra}"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def chunked(data):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(data), data)


PACKINGS = {
    "plain.warc": b"".join,
    "whole.warc.gz": lambda records: gzip.compress(b"".join(records)),
    "each.WARC.GZ": lambda records: b"".join(map(gzip.compress, records)),
}


@pytest.mark.parametrize("name", PACKINGS)
def test_a_warc_gives_its_html_responses_with_their_address_and_charset(name):
    html = "Content-Type: text/html"
    records = [
        response("1", "<p>Да".encode("koi8_r"), f"{html}; charset=KOI8-R"),
        response("logo", b"\x89PNG", "Content-Type: image/png"),
        response("old", b"<p>moved", status="301 Moved"),
        response(
            "2",
            chunked(gzip.compress(b"<p>two")),
            f"{html}\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked",
        ),
        response("3", zlib.compress(b"<p>three"), f"{html}\r\nContent-Encoding: deflate"),
        response("4", b"<!DOCTYPE html><p>four", "Server: terse"),
        response("5", b"<p>fi", extra="WARC-Truncated: length\r\n"),
    ]
    Path(name).write_bytes(PACKINGS[name](records))
    assert read(name) == {
        f"{name}#http://s.example/1": "Да",
        f"{name}#http://s.example/2": "two",
        f"{name}#http://s.example/3": "three",
        f"{name}#http://s.example/4": "four",
        f"{name}#http://s.example/5": "the archive holds only the start of it",
    }
    assert [load_page(one).url for one in list(find_pages([name]))[:1]] == ["http://s.example/1"]


@pytest.mark.parametrize("name", PACKINGS)
def test_a_warc_that_is_cut_anywhere_in_a_record_says_so(name):
    last = response("2", b"<p>" + bytes(range(65, 123)) * 3)
    whole = PACKINGS[name]([response("1", b"<p>one"), last])
    for lost in range(12, len(PACKINGS[name]([last])) * 3 // 4, 5):
        Path(name).write_bytes(whole[:-lost])
        last_word = list(read(name).values())[-1]
        assert last_word.startswith("cannot read the archive to its end"), lost


def test_a_zip_is_read_like_a_folder():
    with zipfile.ZipFile("s.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("p/10.html", "p/2.HTM", "p/2_files/ad.html", "__MACOSX/._2.html", "a.css"):
            archive.writestr(name, f"<p>{name}")
    assert list(read("s.zip").items()) == [
        ("s.zip/p/2.HTM", "p/2.HTM"),
        ("s.zip/p/10.html", "p/10.html"),
    ]


def test_a_member_that_is_damaged_or_too_large_costs_only_itself():
    with zipfile.ZipFile("s.zip", "w") as archive:
        archive.writestr("1.html", "<p>spoilt")
        archive.writestr("2.html", "<p>" + "a" * 100)
        archive.writestr("3.html", "<p>fine")
    Path("s.zip").write_bytes(Path("s.zip").read_bytes().replace(b"spoilt", b"SPOILT"))
    assert list(read("s.zip", Limits(unpacked_bytes=100)).values()) == [
        "cannot unpack it (Bad CRC-32 for file '1.html')",
        "it unpacks to more than 100 bytes. To read it, raise --max-unpacked-bytes",
        "fine",
    ]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.zip", b"<p>a", "cannot read it as a zip file (File is not a zip file)"),
        ("a.warc", b"<p>a\n", "cannot read the archive to its end (no WARC record is there)"),
        ("a.warc", b"", "there are no HTML pages in this archive"),
        (
            "a.gz",
            gzip.compress(response("1", b"<p>a")),
            "it is an archive. To read it, end its name in .zip, .warc or .warc.gz",
        ),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(name, content, reason):
    Path(name).write_bytes(content)
    assert read(name) == {name: reason}
