"""Strings whose fields are missing or in another order from record to record."""

import json
import random
import subprocess
import sys
from html import escape

import pytest

import schemafilter
from schemafilter import Segment, Wrapper
from schemafilter.doubts import doubts_raised

KEYS = ("title", "author", "format", "price", "phone", "year")


@pytest.fixture
def write(tmp_path):
    def write(name, records):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(one) + "\n" for one in records))
        return path

    return write


def jumbled(records, keys, glue=", ", form="{value}"):
    """Return strings that lack one field each and have the rest in any order, and their fields."""
    pick = random.Random(1)
    parts = [{key: one[key] for key in pick.sample(keys, len(keys) - 1)} for one in records]
    texts = [
        glue.join(form.format(key=key.title(), value=value) for key, value in one.items())
        for one in parts
    ]
    return [{"text": text} for text in texts], parts


def filled(rows):
    return [{key: value for key, value in row.items() if value and key[0] != "_"} for row in rows]


@pytest.fixture
def known(write, books):
    return write("known", [{key: one[key] for key in KEYS} for one in books("known", 60)])


@pytest.mark.parametrize("glue", [", ", " | ", ";", " "])
def test_fields_in_any_order_go_to_the_columns_of_a_reference(sync, write, books, known, glue):
    strings, parts = jumbled(books("x"), KEYS, glue)
    with doubts_raised() as doubts:
        synced = sync(write("x", strings), reference=[known])
    assert filled(synced.rows) == parts
    assert synced.columns == list(KEYS)
    assert "cut text record by record into" in synced.account
    assert doubts == []


def test_peers_teach_the_fields_too(sync, write, books):
    peers = [write(at, [{key: one[key] for key in KEYS} for one in books(at)]) for at in "ab"]
    strings, parts = jumbled(books("x"), KEYS)
    assert filled(sync(*peers, write("x", strings)).rows[48:]) == parts


def test_labels_are_taken_off_and_tell_like_fields_apart(sync, write, books):
    def people(seed):
        pairs = zip(books(seed), books(seed * 2), strict=True)
        return [{"writer": a["author"], "editor": b["author"], "year": a["year"]} for a, b in pairs]

    strings, parts = jumbled(people("x"), ("writer", "editor", "year"), "; ", "{key}: {value}")
    assert filled(sync(write("x", strings), reference=[write("r", people("r"))]).rows) == parts


def test_rules_are_trained_so_that_a_near_miss_fits(sync, write, books, tmp_path):
    (rules := tmp_path / "rules.toml").write_text(
        '[fields.price]\nvalue = "$<float>"\n[fields.year]\nvalue = "<year>"\n'
        '[fields.format]\nvalue = "Paperback|Hardcover|Audio CD"\n'
        "[fields.phone]\nvalue = '\\(555\\) <digit>{3}-<digit>{4}'"
    )
    strings, parts = jumbled(books("x"), ("price", "year", "format", "phone"))
    strings.append({"text": "Paperback, (212) 340-7781, $5.20"})
    parts.append({"format": "Paperback", "phone": "(212) 340-7781", "price": "$5.20"})
    assert filled(sync(write("x", strings), rules=rules).rows) == parts


def test_a_script_without_spaces_is_cut(sync, write):
    def flats(seed):
        pick = random.Random(seed)
        return [
            {
                "区": pick.choice(["朝阳区", "海淀区", "东城区", "丰台区"]),
                "户型": pick.choice(["两室一厅", "三室两厅", "一室一厅"]),
                "面积": f"{pick.randint(30, 140)}平米",
                "租金": f"{pick.randint(2000, 9000)}元",
            }
            for _ in range(24)
        ]

    strings, parts = jumbled(flats(1), ("区", "户型", "面积", "租金"), "")
    assert filled(sync(write("x", strings), reference=[write("r", flats(2))]).rows) == parts


def test_text_that_fits_no_column_gets_one_of_its_own(sync, write, books, known):
    strings, parts = jumbled(books("x"), KEYS)
    strings[3]["text"] += ", ask at the counter for signed copies"
    parts[3]["text_rest"] = "ask at the counter for signed copies"
    source = write("x", strings)
    assert filled(sync(source, reference=[known]).rows) == parts
    assert sync(source, reference=[known], shared_only=True).columns == list(KEYS)


def test_fields_that_only_chance_parts_are_doubted(sync, write):
    def codes(seed):
        pick = random.Random(seed)
        words = "ash elm fir oak yew box bay fig".split()

        def some():
            return " ".join(pick.choices(words, k=pick.randint(1, 4)))

        return [
            {"first": some(), "second": some(), "cost": f"${at}.50", "year": f"19{at + 50}"}
            for at in range(24)
        ]

    strings, _ = jumbled(codes(1), ("first", "second", "cost", "year"), " ")
    with doubts_raised() as doubts:
        sync(write("x", strings), reference=[write("r", codes(2))])
    assert [str(doubt).partition(":")[0] for doubt in doubts] == ["Not sure of a cut in x"]


def test_a_wrapper_cuts_new_pages_without_the_reference(books, known, tmp_path, registry):
    def page(seed):
        strings, parts = jumbled(books(seed), KEYS)
        items = "".join(f"<li class=book>{escape(one['text'])}</li>" for one in strings)
        return f"<html><body><h1>Books</h1><ul>{items}</ul></body></html>", parts

    (tmp_path / "1.html").write_text(page("x")[0])
    options = {"visual": "off", "records": "list", "registry": registry}
    learnt = schemafilter.learn(tmp_path / "1.html", reference=[known], **options)
    learnt.save(path := tmp_path / "wrapper.json")
    known.unlink()
    html, parts = page("new")
    assert filled(Wrapper.load(path).extract(html=html)) == parts
    assert json.loads(path.read_text())["format"] == "schemafilter-wrapper/3"
    script = (
        "import sys, schemafilter; schemafilter.Wrapper.load('wrapper.json').extract('1.html');"
        "print(sorted({'numpy', 'pluggy', 'schemafilter_turbosync'} & set(sys.modules)))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "[]\n"
    )


@pytest.mark.parametrize("seed", range(30))
def test_a_step_loses_nothing_but_marks_whatever_its_weights(seed):
    pick = random.Random(seed)
    bits = ["ab", "Åsa", "東京", "12", "3.5", "$", " ", ", ", "(", ")", "-", "|", "²", "नमस्ते", "_"]
    text = "".join(pick.choices(bits, k=pick.choice([1, 5, 20, 200])))
    cues = ["any", "shape a", "shape 99", "holds , ", "length 1", "length 48", "after a", "last"]
    into = {name: {cue: pick.gauss(0, 2) for cue in cues} for name in ("a", "b", "rest")}
    parts = Segment("text", into, "rest").apply({"text": text})
    said = "".join(filter(None, parts.values()))
    assert sorted(filter(str.isalnum, said)) == sorted(filter(str.isalnum, text))


def test_a_one_column_csv_may_hold_bars_and_commas(sync, books, known, tmp_path):
    for glue in (" | ", ", "):
        strings, parts = jumbled(books("x"), KEYS, glue)
        (tmp_path / "x.csv").write_text("text\n" + "".join(f"{one['text']}\n" for one in strings))
        assert filled(sync(tmp_path / "x.csv", reference=[known]).rows) == parts
