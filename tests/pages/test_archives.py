import gzip
import sys
import zipfile
import zlib
from pathlib import Path

import brotli
import pytest

from schemafilter import Limits, PageError
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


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
        f"{name}#http://s.example/5": "the archive's record holds only the start of it",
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
            gzip.compress(response("1", b"<p>a"), mtime=0),
            "it is an archive. To read it, end its name in .zip, .warc or .warc.gz",
        ),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(name, content, reason):
    Path(name).write_bytes(content)
    assert read(name) == {name: reason}


HTML = "Content-Type: text/html"
BODY = b"<p>" + b"one two " * 40
TEXT = BODY[3:].decode().strip()


def in_two_frames(compress):
    return lambda data: compress(data[:100]) + compress(data[100:])


CODINGS = [
    ("br", brotli.compress),
    ("zstd", in_two_frames(zstd.compress)),
    ("GZIP", in_two_frames(gzip.compress)),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("gzip, br", lambda data: brotli.compress(gzip.compress(data))),
]


def only_page(body, headers, limits=None, **options):
    Path("a.warc").write_bytes(response("1", body, f"{HTML}\r\n{headers}", **options))
    (text,) = read("a.warc", limits).values()
    return text


@pytest.mark.parametrize(("coding", "pack"), CODINGS)
def test_a_packed_body_is_read_whole_or_named(coding, pack):
    header = f"Content-Encoding: {coding}"
    assert only_page(pack(BODY), header) == TEXT
    assert only_page(BODY, header) == TEXT  # The crawler has unpacked it already.
    assert "data is damaged" in only_page(pack(BODY)[:-3], header)
    assert "--max-unpacked-bytes" in only_page(pack(BODY), header, Limits(unpacked_bytes=200))


def test_a_coding_that_does_not_exist_is_ignored_as_in_a_browser():
    assert only_page(b"Hello <b>you", "Content-Encoding: utf-8") == "Hello you"


def test_a_body_that_is_not_all_there_is_named():
    assert only_page(chunked(BODY), "Transfer-Encoding: Chunked") == TEXT
    assert only_page(chunked(BODY)[:99], "Transfer-Encoding: chunked") == "its body is cut short"
    assert only_page(BODY, "Content-Length: 999") == "its body is cut short, at 323 of 999 bytes"
    assert "only the start" in only_page(BODY, "Server: a", extra="WARC-Segment-Number: 1\r\n")


def test_revisits_and_unsuccessful_responses_are_counted(caplog):
    revisit = response("1", b"").replace(b"WARC-Type: response", b"WARC-Type: revisit")
    refused = [response(n, b"<p>no", status="429 Slow Down") for n in "23"]
    Path("a.warc").write_bytes(b"".join([response("1", BODY), revisit, *refused]))
    assert list(read("a.warc").values()) == [TEXT]
    assert caplog.messages == [
        "Not sure that a.warc has all its pages: left out responses with the status 429: 2",
        "a.warc: left out revisits, which repeat an earlier capture: 1",
    ]


def test_a_wacz_gives_the_pages_of_its_crawls():
    with zipfile.ZipFile("a.wacz", "w") as archive:
        archive.writestr("archive/data.warc.gz", gzip.compress(response("1", BODY)))
        archive.writestr("__MACOSX/archive/._data.warc.gz", b"\0\5\x16\7")
        archive.writestr("pages/pages.jsonl", "{}")
    assert read("a.wacz") == {"a.wacz/archive/data.warc.gz#http://s.example/1": TEXT}


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_damage_is_named_however_a_member_is_packed(method):
    with zipfile.ZipFile("s.zip", "w", method) as archive:
        archive.writestr("1.html", BODY)
        archive.writestr("2.html", BODY)
    data = Path("s.zip").read_bytes()
    Path("s.zip").write_bytes(data[:46] + b"\xff" * 6 + data[52:])
    damaged, sound = read("s.zip").values()
    assert (damaged.startswith("cannot unpack it"), sound) == (True, TEXT)


def test_a_record_that_has_outgrown_its_length_is_named():
    grown = response("1", b"<p>one two three").replace(b"one", b"one and a half")
    Path("a.warc").write_bytes(grown + response("2", BODY))
    damaged, sound = read("a.warc").values()
    assert (damaged.startswith("its record is not as long as it says"), sound) == (True, TEXT)
