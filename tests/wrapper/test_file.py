import json
from pathlib import Path

import pytest

from schemafilter import InputError, Wrapper

FIXTURES = Path(__file__).parents[2] / "fixtures"
SAMPLE = FIXTURES / "formats/wrapper-1.json"


def test_a_version_1_wrapper_opens_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(FIXTURES / "sites/bookshop")
    wrapper = Wrapper.load(SAMPLE)
    expected = Path("expected.jsonl").read_text("utf-8").splitlines()[8:]
    assert wrapper.extract("3.html") == [json.loads(line) for line in expected]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(SAMPLE.read_bytes())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_wrapper_that_windows_saved_opens(tmp_path, encoding):
    (tmp_path / "w.json").write_text(SAMPLE.read_text("utf-8"), encoding, newline="\r\n")
    assert Wrapper.load(tmp_path / "w.json").columns == Wrapper.load(SAMPLE).columns


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wrapper/1", "wrapper/3", "Upgrade schemafilter"),
        ("schemafilter-wrapper/1", "schemafilter-tree/1", "not a wrapper file"),
        ('"list"', '"lists"', r"damaged: .* at `\$.records`"),
        ('"name": "price"', '"name": "title"', "two fields are named 'title'"),
        ('"fields": [', '"fields": [,', "not valid JSON at line"),
    ],
)
def test_a_damaged_wrapper_names_its_fault(tmp_path, old, new, message):
    (tmp_path / "w.json").write_text(SAMPLE.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=message):
        Wrapper.load(tmp_path / "w.json")
