import json
from pathlib import Path
from urllib.parse import urljoin

import pytest

from schemafilter import InputError, Wrapper
from schemafilter.wrapper.apply.aligner import Aligner

FIXTURES = Path(__file__).parents[2] / "fixtures"
SAMPLE = FIXTURES / "formats/wrapper-1.json"
TODAY = "schemafilter-wrapper/3"


def as_saved_today(sample):
    return {**json.loads(sample.read_bytes()), "format": TODAY}


def test_a_version_1_wrapper_opens_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(FIXTURES / "sites/bookshop")
    wrapper = Wrapper.load(SAMPLE)
    expected = Path("expected.jsonl").read_text("utf-8").splitlines()[8:]
    assert wrapper.extract("3.html") == [json.loads(line) for line in expected]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == as_saved_today(SAMPLE)


@pytest.mark.parametrize(
    ("sample", "site"), [("wrapper-2.json", "lamp-shop"), ("wrapper-2-embedded.json", "flats-app")]
)
def test_a_version_2_wrapper_opens_whole(tmp_path, sample, site):
    saved = json.loads((FIXTURES / "formats" / sample).read_bytes())
    wrapper = Wrapper.load(FIXTURES / "formats" / sample)
    first = wrapper.extract(FIXTURES / "sites" / site / "1.html")[0]
    assert [first[one["name"]][:80] for one in saved["fields"] if not one.get("many")] == [
        urljoin(first["image"], one["samples"][0]) if "kind" in one else one["samples"][0]
        for one in saved["fields"]
        if not one.get("many")
    ]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == {**saved, "format": TODAY}


def test_a_version_2_wrapper_that_cuts_strings_opens_whole(tmp_path):
    sample = FIXTURES / "formats/wrapper-2-segment.json"
    wrapper = Wrapper.load(sample)
    item = "<li class=shop>Wick, Salt Corner, (555) 118-9090</li>"
    [record] = wrapper.extract(html=f"<h1>Shops</h1><ul>{item}</ul>")
    assert [record[key] for key in ("name", "town", "phone")] == [
        "Salt Corner",
        "Wick",
        "(555) 118-9090",
    ]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == as_saved_today(sample)


def test_a_version_3_wrapper_opens_whole_and_runs_by_its_selectors(tmp_path, monkeypatch):
    monkeypatch.chdir(FIXTURES / "sites/bookshop")
    monkeypatch.delattr(Aligner, "match")
    wrapper = Wrapper.load(sample := FIXTURES / "formats/wrapper-3.json")
    expected = Path("expected.jsonl").read_text("utf-8").splitlines()[8:]
    assert wrapper.extract("3.html") == [json.loads(line) for line in expected]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(sample.read_bytes())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_wrapper_that_windows_saved_opens(tmp_path, encoding):
    (tmp_path / "w.json").write_text(SAMPLE.read_text("utf-8"), encoding, newline="\r\n")
    assert Wrapper.load(tmp_path / "w.json").columns == Wrapper.load(SAMPLE).columns


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wrapper/1", "wrapper/4", "Upgrade schemafilter"),
        ("schemafilter-wrapper/1", "schemafilter-tree/1", "not a wrapper file"),
        ('"list"', '"lists"', r"damaged: .* at `\$.records`"),
        ('"name": "price"', '"name": "title"', "two fields are named 'title'"),
        ('"name": "price"', '"fact": "turtle:price", "name": "price"', "must start with one of"),
        ('"fields": [', '"fields": [,', "not valid JSON at line"),
    ],
)
def test_a_damaged_wrapper_names_its_fault(tmp_path, old, new, message):
    (tmp_path / "w.json").write_text(SAMPLE.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=message):
        Wrapper.load(tmp_path / "w.json")
