import gzip
from pathlib import Path

import pytest

from schemafilter import PageError
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        html = f"<p>{path.name}".encode()
        path.write_bytes(gzip.compress(html) if path.suffix == ".gz" else html)


def names(*inputs):
    return [source.name for source in find_pages(inputs)]


def test_a_folder_means_its_html_files_in_natural_order():
    pages = ["s/2.HTM", "s/10.html", "s/a.html.gz", "s/b/1.xhtml", "s/café 書.html"]
    write(*pages, "s/notes.txt", "s/._2.html", "s/.git/x.html")
    assert names("s") == pages
    assert [load_page(one).body.text for one in find_pages(["s"])] == [Path(p).name for p in pages]


def test_what_a_browser_saved_beside_a_page_is_left_out():
    write("s/a.html", "s/a_files/ad.html", "s/b.htm", "s/b-Dateien/ad.html", "s/old-files/c.html")
    assert names("s") == names("s/*") == ["s/a.html", "s/b.htm", "s/old-files/c.html"]
    assert names("s/**/*.html") == ["s/a.html", "s/old-files/c.html"]
    assert names("s/a_files", "s/a.html") == ["s/a.html"]
    assert names("s/a_files") == names("s/a_files/*.html") == ["s/a_files/ad.html"]


def test_a_name_stays_as_given_even_if_it_looks_like_a_pattern():
    write("s/a[1].txt")
    assert names("./s/a[1].txt") == ["./s/a[1].txt"]


def test_a_link_back_up_the_tree_is_not_followed():
    write("s/a.html")
    Path("s/loop").symlink_to(".")
    assert names("s") == ["s/a.html"]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("missing.html", "there is no such file"),
        ("*.xml", "no file matches this pattern"),
        ("empty", "there are no HTML files in this folder"),
        ("<ul><li>a</li></ul>" * 500, "this is markup, where a path belongs"),
        (b"<p>a</p>", "this is markup, where a path belongs"),
        ("cut.html.gz", "its gzip data is damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_input_fails_only_when_it_is_loaded(given, reason):
    write("good.html")
    Path("empty").mkdir()
    Path("cut.html.gz").write_bytes(gzip.compress(b"<p>a")[:-6])
    bad, good = find_pages([given, "good.html"])
    assert load_page(good).body.text == "good.html"
    with pytest.raises(PageError, match=reason):
        load_page(bad)
