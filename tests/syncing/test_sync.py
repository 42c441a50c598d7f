import json
import random
from html import escape
from pathlib import Path

import pytest

import schemafilter
from schemafilter import InputError, Wrapper

FIXTURES = Path(__file__).parents[2] / "fixtures/sync"
SHOPS = [FIXTURES / name for name in ("alder.jsonl", "birch.csv", "cedar.jsonl")]
COLUMNS = ["title", "format", "published", "price"]


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


EXPECTED = lines(FIXTURES / "expected.jsonl")


@pytest.fixture
def sync(registry):
    return lambda *sources, **options: schemafilter.sync(sources, registry=registry, **options)


@pytest.fixture
def source(tmp_path):
    def source(name, records):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(json.dumps(one) + "\n" for one in records))
        return tmp_path / name

    return source


def page(books):
    items = "".join(
        f"<li><h2>{escape(one['title'])}</h2><p>{one['format']} | {one['published']}</p>"
        f"<div class=cost>{one['price']}</div></li>"
        for one in books
    )
    return f"<html><body><h1>Dogwood books</h1><ul>{items}</ul></body></html>"


@pytest.fixture
def pages(tmp_path):
    (tmp_path / "dogwood").mkdir()
    for number in range(2):
        (tmp_path / f"dogwood/{number}.html").write_text(page(EXPECTED[12 + number : 24 : 2]))
    return tmp_path / "dogwood"


def shared(records):
    return [{name: record[name] for name in COLUMNS} for record in records]


def test_the_command_writes_the_table_and_the_same_bytes_with_any_hash_seed(run, tmp_path):
    for seed in "12":
        assert run("sync", *SHOPS, "-o", seed, env={"PYTHONHASHSEED": seed}).returncode == 0
    assert lines(tmp_path / "1/table.jsonl") == EXPECTED
    header = (tmp_path / "1/table.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    assert header == "_source,title,format,published,price"
    for name in ("table.jsonl", "table.csv", "account.txt"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


def test_the_account_in_the_manual_is_the_real_one(sync):
    manual = (FIXTURES.parents[1] / "docs/sync.md").read_text(encoding="utf-8")
    shown = manual.partition("```text\n")[2].partition("```")[0]
    assert "split Details" in shown
    assert shown in sync(*SHOPS).account


def test_a_wrapper_repeats_the_cuts_on_a_page_that_it_has_not_seen(sync, pages, tmp_path):
    synced = sync(SHOPS[0], SHOPS[2], pages, output=tmp_path / "out", visual="off")
    assert synced.rows[0]["_page"] is None
    assert synced.rows[-1]["_page"] == str(pages / "1.html")
    wrapper = Wrapper.load(tmp_path / "out/wrappers/dogwood.json")
    assert wrapper.columns == synced.columns == COLUMNS
    assert shared(wrapper.extract(html=page(EXPECTED[:12]))) == shared(EXPECTED[:12])


def test_a_new_site_joins_an_earlier_table(sync, pages, tmp_path, registry):
    sync(SHOPS[0], SHOPS[2], output=tmp_path / "out")
    wrapper = schemafilter.learn(
        pages, reference=[tmp_path / "out"], visual="off", registry=registry
    )
    assert wrapper.columns == COLUMNS
    assert shared(wrapper.extract(html=page(EXPECTED[:12]))) == shared(EXPECTED[:12])


def test_with_the_pass_off_columns_are_joined_by_name(sync, source):
    a, b = source("a.jsonl", [{"x": "1", "y": "2"}]), source("b.jsonl", [{"z": "3", "x": "4"}])
    assert sync(a, b, passes=[]).rows == [
        {"_source": "a", "x": "1", "y": "2", "z": None},
        {"_source": "b", "x": "4", "y": None, "z": "3"},
    ]


def test_one_source_alone_stays_as_given(sync):
    synced = sync(SHOPS[2])
    assert synced.rows == [{"_source": "cedar", **record} for record in lines(SHOPS[2])]
    assert synced.changes == []


def test_numbers_lists_objects_and_rare_fields_are_kept(sync, source):
    records = [
        {"_id": n, "title": one["title"], "size": {"pages": 100 + n}, "tags": ["new", "sale"]}
        for n, one in enumerate(EXPECTED * 10)
    ]
    records[101]["note"] = "signed"
    row = sync(source("a.jsonl", records), SHOPS[0]).rows[101]
    assert {key: value for key, value in row.items() if value is not None} == {
        "_source": "a",
        "_id": 101,
        "title": records[101]["title"],
        "size_pages": 201,
        "tags": ["new", "sale"],
        "note": "signed",
    }


def test_a_field_without_a_name_is_kept(sync, source):
    row = sync(source("a.jsonl", [{"": "7", "q": "8 x"}]), SHOPS[0]).rows[0]
    assert [value for value in row.values() if value] == ["a", "7", "8 x"]


def test_an_empty_source_is_named_and_the_rest_written(run, source, tmp_path):
    done = run("sync", SHOPS[0], source("none.jsonl", []), "-o", "out")
    assert done.returncode == 1
    assert "none.jsonl: it has no records, and is left out" in done.stderr
    assert lines(tmp_path / "out/table.jsonl") == EXPECTED[:12]


def test_bad_input_is_refused_before_anything_is_written(sync, source, tmp_path):
    out = tmp_path / "out"
    with pytest.raises(InputError, match=r"two sources are called 'alder': .* Rename one"):
        sync(SHOPS[0], source("alder.json", [{"a": "b"}]), output=out)
    with pytest.raises(InputError, match="no source has any records"):
        sync(source("none.jsonl", []), output=out)
    with pytest.raises(InputError, match="this reference has no records"):
        sync(SHOPS[0], reference=[tmp_path / "none.jsonl"], output=out)
    with pytest.raises(InputError, match="Did you mean 'clusmatch'"):
        sync(*SHOPS, matcher="clustmatch", output=out)
    assert not out.exists()
    with pytest.raises(InputError, match="would overwrite"):
        sync(SHOPS[0], source("out/table.jsonl", [{"a": "b"}]), output=out)


@pytest.mark.parametrize("seed", range(12))
def test_odd_values_lose_no_word(sync, source, seed):
    pick = random.Random(seed)
    parts = [
        "",
        " ",
        ",",
        "|",
        "-",
        "7",
        "2001",
        "$5",
        "Åsa",
        "東京",
        "x y",
        "\n",
        "²",
        "May",
        "a,b",
    ]
    sources = [
        [
            {
                f"f{key}": pick.choice([None, " ".join(pick.choices(parts, k=pick.randint(0, 4)))])
                for key in range(width)
            }
            for _ in range(pick.choice([1, 2, 9]))
        ]
        for width in pick.choices(range(1, 5), k=3)
    ]
    synced = sync(*(source(f"s{at}.jsonl", records) for at, records in enumerate(sources)))

    def said(record):
        texts = (value or "" for key, value in record.items() if key != "_source")
        return sorted(filter(str.isalnum, "".join(texts)))

    assert list(map(said, synced.rows)) == [said(one) for records in sources for one in records]


def test_the_table_never_replaces_its_reference(sync, source, tmp_path):
    table = source("books/table.jsonl", EXPECTED)
    with pytest.raises(InputError, match="would overwrite or hide this reference"):
        sync(SHOPS[0], reference=[table.parent], output=table.parent)
    assert lines(table) == EXPECTED


def test_a_reference_is_not_ignored_when_the_pass_is_off(sync):
    with pytest.raises(InputError, match="need a pass over all sources"):
        sync(SHOPS[0], reference=[SHOPS[1]], passes=[])


def test_a_rule_fills_the_column_that_a_reference_spells_in_another_case(sync, source, tmp_path):
    trusted = source("old.jsonl", [{"Price": one["price"]} for one in EXPECTED])
    new = source("new.jsonl", [{"cost": f"Price: ${number}.50"} for number in range(8)])
    (tmp_path / "rules.toml").write_text('[fields.price]\nlabel = "Price:"\nvalue = "$<float>"')
    synced = sync(new, reference=[trusted], rules=tmp_path / "rules.toml")
    assert synced.rows[0] == {"_source": "new", "Price": "$0.50"}


def test_a_rule_that_no_field_meets_is_named(run, tmp_path):
    (tmp_path / "rules.toml").write_text('[fields.contact]\nvalue = "<email>"')
    done = run("sync", SHOPS[0], "--rules", "rules.toml", "-o", "out", "--quiet")
    assert done.stderr == "no field meets the rule 'contact', so it has no column\n"


def test_a_glob_of_pages_is_named_after_its_folder(sync, pages):
    assert list(sync(pages / "*.html", visual="off").wrappers) == ["dogwood"]


@pytest.mark.parametrize("name", ["table.csv", "table.jsonl", "account.txt"])
def test_only_the_files_of_an_earlier_sync_are_replaced(name, tmp_path, registry):
    (source := tmp_path / "films.csv").write_text("title,genre\nRan,Drama\n")
    for _ in range(2):
        schemafilter.sync([source], output=tmp_path / "out", registry=registry)
    (tmp_path / "out" / name).write_text("my own notes")
    with pytest.raises(InputError, match="which it did not write"):
        schemafilter.sync([source], output=tmp_path / "out", registry=registry)
    assert (tmp_path / "out" / name).read_text() == "my own notes"
