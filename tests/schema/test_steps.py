import msgspec
import pytest

from schemafilter.schema.steps import Columns, Join, Lift, Rename, Split, Step, Strip, apply_steps


@pytest.mark.parametrize(
    ("text", "cues", "expected"),
    [
        ("Walden - 1854", {"at -": 1}, ("Walden", "1854")),
        ("a, b, c", {"at ,": 1}, ("a", "b, c")),
        ("a, b, c", {"at , for the last time": 1}, ("a, b", "c")),
        ("Audio CD $1,204.50", {"1 words after": 1}, ("Audio CD", "$1,204.50")),
        ("Walden|Price: $4", {"before word price:": 1}, ("Walden", "Price: $4")),
        ("no such cue", {"at |": 1}, ("no such cue", None)),
        ("no such cue", {"all right": 0.5, "at |": 1}, (None, "no such cue")),
        (1854, {"at |": 1}, ("1854", None)),
        (None, {"at |": 1}, (None, None)),
    ],
)
def test_a_split_cuts_where_the_cues_say(text, cues, expected):
    record = apply_steps({"_page": "p", "x": text, "z": 1}, [Split("x", ("x", "y"), cues)])
    assert list(record.items()) == [("_page", "p"), *zip("xy", expected, strict=True), ("z", 1)]


def test_a_join_skips_what_is_missing():
    steps = [Join(("a", "b"))]
    assert apply_steps({"a": "Gone", "b": "Girl"}, steps) == {"a": "Gone Girl"}
    assert apply_steps({"b": 0}, steps) == {"a": "0"}
    assert apply_steps({"a": None, "b": None}, steps) == {"a": None}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("by Ada,", "Ada"),
        ("| Ada -", "Ada"),
        ("byways", "byways"),
        ("-5", "-5"),
        ("-", "-"),
        (7, 7),
    ],
)
def test_a_strip_takes_only_the_label_and_stray_separators(value, expected):
    assert apply_steps({"a": value}, [Strip("a", "by")]) == {"a": expected}


def test_a_lift_moves_a_key_out_of_an_object_or_of_each_in_a_list():
    steps = [Lift("a", "n", "a_n")]
    assert apply_steps({"a": {"n": 1, "m": 2}}, steps) == {"a_n": 1, "a": {"m": 2}}
    assert apply_steps({"a": [{"n": 1}, {"n": 2}]}, steps) == {"a_n": [1, 2], "a": None}
    assert apply_steps({"a": "text"}, steps) == {"a_n": None, "a": "text"}


def test_steps_survive_json_and_give_every_record_the_same_keys():
    steps = [Rename({"a": "b"}), Columns({"title": "b", "price": None})]
    steps = msgspec.json.decode(msgspec.json.encode(steps), type=list[Step])
    assert apply_steps({"_page": "p", "a": "x"}, steps) == {
        "_page": "p",
        "title": "x",
        "price": None,
    }
    assert apply_steps({}, steps) == {"title": None, "price": None}
