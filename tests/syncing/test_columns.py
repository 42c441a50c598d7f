"""The columns that a person keeps, corrects and is warned of."""

import json

import pytest

import schemafilter
from schemafilter import InputError
from schemafilter.syncing import spool
from schemafilter.syncing.spool import Spool

TITLES = ["The Salt Road", "A Copper Bell", "The Iron Gate", "Winter Orchard", "The Last Ferry"]


@pytest.fixture
def shops(tmp_path):
    a = [{"note": "signed", "title": one, "price": f"${at}.50"} for at, one in enumerate(TITLES)]
    b = [
        {"title": one, "price": f"${at}.20", "tel": f"(555) 201-000{at}"}
        for at, one in enumerate(TITLES)
    ]
    for name, records in (("a.example", a), ("b", b)):
        (tmp_path / f"{name}.json").write_text(json.dumps(records))
    return [tmp_path / "a.example.json", tmp_path / "b.json"]


@pytest.fixture
def sync(shops, registry):
    return lambda **options: schemafilter.sync(shops, registry=registry, **options)


@pytest.mark.parametrize("passes", [None, []])
def test_shared_columns_come_first_or_alone(sync, passes):
    assert sync(passes=passes).columns == ["title", "price", "note", "tel"]
    shared = sync(passes=passes, shared_only=True)
    assert shared.rows[0] == {"_source": "a.example", "title": TITLES[0], "price": "$0.50"}
    assert "note" not in shared.account


def test_with_a_reference_shared_only_leaves_exactly_its_columns(sync, tmp_path):
    (tmp_path / "known.csv").write_text("Cost,Weight\n$3.10,20 kg\n$4.75,3 kg\n$9.00,7 kg\n")
    rows = sync(reference=[tmp_path / "known.csv"], shared_only=True).rows
    assert rows[0] == {"_source": "a.example", "Cost": "$0.50", "Weight": None}


def test_match_moves_a_field_and_keeps_the_one_that_stood_there(sync):
    synced = sync(match=["a.example.note=title", "b.price=fee"])
    filled = [{key: one for key, one in row.items() if one} for row in synced.rows[::5]]
    assert filled == [
        {"_source": "a.example", "title": "signed", "title_2": TITLES[0], "price": "$0.50"},
        {"_source": "b", "title": TITLES[0], "fee": "$0.20", "tel": "(555) 201-0000"},
    ]
    assert 'a.example: note, as in "signed" (100%: --match)' in synced.account


@pytest.mark.parametrize(
    ("match", "error"),
    [
        (["b.prize=x"], "Did you mean 'price'"),
        (["c.price=x"], "source 'c'"),
        (["b.price"], "write SOURCE.FIELD=COLUMN"),
        (["b.price=x", "b.tel=x"], "two fields of b"),
    ],
)
def test_a_bad_match_is_refused_and_nothing_written(sync, tmp_path, match, error):
    with pytest.raises(InputError, match=error):
        sync(match=match, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_doubtful_match_is_said_until_it_is_confirmed(run, tmp_path):
    for name in "abcdefx":
        form = "{} grams (boxed)" if name == "x" else "{} g"
        rows = (f"{one},{form.format(ord(name) * 7 + at * 31)}\n" for at, one in enumerate(TITLES))
        (tmp_path / f"{name}.csv").write_text("f1,f2\n" + "".join(rows))
    command = ["sync", *(f"{name}.csv" for name in "abcdefx"), "-o", "out", "-q", "--rounds", "0"]
    done = run(*command, "--strict", "--report", "report.html")
    assert done.returncode == 1
    assert done.stderr.startswith("Not sure that x.f2, as in '840 grams (boxed)', belongs in")
    assert "% sure: " in (tmp_path / "report.html").read_text(encoding="utf-8")
    flag = done.stderr.partition("Try: --match ")[2].strip()
    confirmed = run(*command, "--strict", "--match", flag)
    assert (confirmed.returncode, confirmed.stderr) == (0, "")


def test_rows_that_are_not_kept_are_written_all_the_same(sync, tmp_path, monkeypatch):
    kept = sync(output=tmp_path / "kept")
    monkeypatch.setattr(spool, "IN_MEMORY", 16)
    streamed = sync(output=tmp_path / "streamed", keep_rows=False)
    assert (len(kept.rows), streamed.rows) == (10, [])
    for name in ("table.jsonl", "table.csv", "account.txt"):
        assert (tmp_path / "streamed" / name).read_bytes() == (
            tmp_path / "kept" / name
        ).read_bytes()


def test_a_spool_can_be_read_twice_at_once_and_samples_rare_shapes():
    records = [{"n": at, "size": {"pages": at}} for at in range(5000)]
    records[4321]["size"] = "big"
    records[1234]["size"]["grams"] = 7
    spooled = Spool(records)
    assert [list(pair) for pair in zip(spooled, spooled, strict=True)] == [
        [one, one] for one in records
    ]
    assert [one["n"] for one in spooled.sample(2)] == [0, 1234, 2500, 4321]
