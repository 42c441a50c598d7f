"""What an archive or a folder holds is read, or named."""

import json

import pytest

from schemafilter.doubts import doubts_raised
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages
from schemafilter.plugin.lifting import lifted


def mhtml(parameters, *parts):
    body = "".join(f"--B\n{headers}\n\n{content}\n" for headers, content in parts)
    return f'Content-Type: multipart/related; boundary="B"{parameters}\n\n{body}--B--\n'


def test_the_start_part_of_mhtml_is_the_page_with_its_shadow_roots(tmp_path):
    page = '<x-card><template shadowmode="open">Lamp</template></x-card>'
    parts = (
        (f"Content-Type: text/html\nContent-ID: <{name}@x>", html)
        for name, html in (("ad", "<p>Advert"), ("root", page))
    )
    (tmp_path / "a.mhtml").write_text(mhtml('; start="<root@x>"', *parts))
    (source,) = find_pages(tmp_path / "a.mhtml")
    assert lifted(load_page(source), ["shadows"]).body.text == "Lamp"


def test_an_endless_chain_of_style_sheets_costs_no_page(tmp_path):
    head = "Content-Type: text/{}\nContent-Location: https://s.example/{}"
    sheets = ((head.format("css", n), f'@import "{n + 1}";') for n in range(3000))
    page = head.format("html", ""), '<link rel="stylesheet" href="/0"><p>Lamp'
    (tmp_path / "a.mhtml").write_text(mhtml("", page, *sheets))
    assert [load_page(found).body.text for found in find_pages(tmp_path)] == ["Lamp"]


@pytest.mark.parametrize(
    ("file", "problem"),
    [("1.html", ""), ("2.html", "cannot read its body"), ("../1.html", "not in the HAR's folder")],
)
def test_a_har_body_is_read_from_beside_it_and_nowhere_else(tmp_path, file, problem):
    (folder := tmp_path / "har").mkdir()
    for place in (folder, tmp_path):
        (place / "1.html").write_text("<p>Lamp")
    response = {"status": 200, "content": {"mimeType": "text/html", "_file": file}}
    entry = {"request": {"url": "https://s.example/"}, "response": response}
    (folder / "a.har").write_text(json.dumps({"log": {"entries": [entry]}}))
    (source,) = find_pages(folder / "a.har")
    assert problem in (source.problem or "")
    assert source.data == (None if problem else b"<p>Lamp")


def test_a_folder_names_what_seems_to_hold_pages_and_the_remedy_reads_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("1.html", "1_files/ad.html", "case_files/2.html", "list.php"):
        (path := tmp_path / "p" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("<html><p>Lamp")
    (tmp_path / "p/logo.png").write_bytes(b"\x89PNG")
    with doubts_raised() as heard:
        assert len(list(find_pages("p"))) == 1
    assert [doubt.remedy for doubt in heard] == ["p/case_files p/list.php"]
    with doubts_raised() as later:
        assert len(list(find_pages(["p", *heard[0].remedy.split()]))) == 3
    assert later == []
