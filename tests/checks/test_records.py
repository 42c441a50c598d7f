import json
from pathlib import Path

import pytest

from generated_shop import books
from schemafilter import Baseline, InputError
from schemafilter.checks import run as run_module
from schemafilter.checks.baseline_file import renamed
from schemafilter.checks.run import Run
from schemafilter.tables.read import read_records
from schemafilter.tables.write import write_records

LATER = books(50, seed=1)


@pytest.fixture(scope="module")
def baseline(registry):
    return Baseline.learn([books(100)], registry)


def changed(every=1, records=LATER, **changes):
    return [
        one if number % every else {**one, **{key: new(one) for key, new in changes.items()}}
        for number, one in enumerate(records)
    ]


def faults(verdict):
    return [(finding.field, finding.kind) for finding in verdict.failures]


def swap(a, b, every=1):
    return changed(every, **{a: lambda one: one[b], b: lambda one: one[a]})


BROKEN = {
    "no key": ([{k: v for k, v in one.items() if k != "price"} for one in LATER], "price", "gone"),
    "blank": (changed(price=lambda one: " "), "price", "gone"),
    "half": (changed(2, author=lambda one: None), "author", "thinned"),
    "copied": (changed(author=lambda one: one["title"]), "author", "swapped"),
    "merged": (changed(author=lambda one: f"{one['author']} {one['price']}"), "author", "merged"),
    "one word": (changed(author=lambda one: one["author"].split()[0]), "author", "truncated"),
    "ellipsis": (changed(title=lambda one: one["title"][:22] + "…"), "title", "truncated"),
    "narrow": (changed(title=lambda one: one["title"][:18]), "title", "truncated"),
    "first title": (changed(title=lambda one: LATER[0]["title"]), "title", "constant"),
    "first price": (changed(price=lambda one: LATER[0]["price"]), "price", "constant"),
    "undefined": (changed(brand=lambda one: "undefined"), "brand", "placeholder"),
    "own label": (changed(price=lambda one: f"Price: {one['price']}"), "price", "label"),
    "any label": (changed(author=lambda one: f"Written by: {one['author']}"), "author", "label"),
    "tag": (changed(10, title=lambda one: f"<b>{one['title']}</b>"), "title", "markup"),
    "entity": (
        changed(5, title=lambda one: one["title"].replace("and", "&amp;")),
        "title",
        "markup",
    ),
    "mojibake": (changed(10, author=lambda one: "RenÃ©e Hayes"), "author", "mojibake"),
    "foreign": (changed(price=lambda one: f"/p?id={one['added']}&x=1"), "price", "changed"),
    "repeats": (LATER[:10] * 5, None, "repeated"),
    "nothing": ([], None, "empty"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_fault_is_named_once_in_its_field(baseline, name):
    records, field, kind = BROKEN[name]
    assert faults(baseline.check(records)) == [(field, kind)]


@pytest.mark.parametrize("every", [1, 5])
def test_a_swap_names_both_fields_even_in_a_few_records(baseline, every):
    verdict = baseline.check(swap("price", "rating", every))
    assert faults(verdict) == [("price", "swapped"), ("rating", "swapped")]


def test_a_finding_says_what_was_seen_and_expected(baseline):
    records = swap("price", "rating")
    finding = baseline.check(records).failures[0]
    assert str(finding) == (
        f'price: 50 of 50 values now look like rating ("{records[0]["price"]}", '
        f'"{finding.examples[1]}"; expected like "{books(1)[0]["price"]}")'
    )


def test_a_shift_in_some_records_is_caught(baseline):
    records = changed(
        5, author=lambda one: one["price"], price=lambda one: one["rating"], rating=lambda one: None
    )
    assert faults(baseline.check(records)) == [("author", "swapped"), ("price", "swapped")]


SOUND = {
    "new values": LATER,
    "three records": LATER[:3],
    "one record": LATER[:1],
    "a dip": changed(10, author=lambda one: None),
    "one date": changed(added=lambda one: "2025-02-03"),
    "a known brand": changed(brand=lambda one: "Faber"),
    "a new brand": changed(brand=lambda one: "Virago"),
    "accents": changed(5, author=lambda one: "Zoë Ångström"),
    "signs": changed(10, title=lambda one: one["title"].replace("and", "& < >")),
    "a few repeats": LATER + LATER[:3],
    "provenance": changed(_page=lambda one: "<b>1.html</b>"),
}


@pytest.mark.parametrize("name", SOUND)
def test_sound_output_passes(baseline, name):
    assert faults(baseline.check(SOUND[name])) == []


def test_a_baseline_of_five_records_allows_a_shared_amount_but_not_a_lost_field(registry):
    warranties = ["48", "48", "48", "36", "60"]
    known = [{**one, "months": n} for one, n in zip(books(5), warranties, strict=True)]
    later = changed(records=LATER[:5], months=lambda one: "48", price=lambda one: None)
    assert faults(Baseline.learn([known], registry).check(later)) == [("price", "gone")]


def test_a_new_field_is_a_note(baseline):
    verdict = baseline.check(changed(badge=lambda one: "Sale"))
    assert verdict.passed
    assert [(note.field, note.kind, note.examples) for note in verdict.notes] == [
        ("badge", "new", ("Sale",))
    ]


def test_no_records_pass_when_allowed(baseline):
    assert baseline.check([], allow_empty=True).findings == ()


def nested(seed):
    return [
        {
            "book_title": one["title"],
            "in_stock": number % 2 == 0,
            "price": {"amount": float(one["price"][1:3].strip(".")), "currency": "USD"},
            "tags": one["title"].split()[1::2],
            "offers": [
                {"seller": one["author"], "cost": one["price"]},
                {"seller": "Ann Gallo", "cost": "$9.99"},
            ],
        }
        for number, one in enumerate(books(40, seed))
    ]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_the_same_data_passes_as_a_sheet_with_other_headers(tmp_path, registry, extension):
    records = [{k.replace("_", " ").title(): v for k, v in one.items()} for one in nested(1)]
    write_records(records, path := tmp_path / f"later.{extension}")
    assert Baseline.learn([nested(0)], registry).check(read_records(path)).findings == ()


def test_nested_fields_are_checked(registry):
    records = nested(1)
    for one in records:
        one["price"], one["tags"], one["offers"][1]["cost"] = None, one["tags"][:1], None
    assert faults(Baseline.learn([nested(0)], registry).check(records)) == [
        ("price.amount", "gone"),
        ("price.currency", "gone"),
        ("tags", "truncated"),
        ("offers[].cost", "thinned"),
    ]


def test_every_run_that_was_learnt_passes(registry):
    runs = [books(100), changed(2, author=lambda one: None), changed(title=lambda one: "Untitled")]
    baseline = Baseline.learn(runs, registry)
    assert [faults(baseline.check(run)) for run in runs] == [[], [], []]


def test_an_update_accepts_a_new_format_and_keeps_the_old(baseline):
    euros = changed(price=lambda one: one["price"][1:].replace(".", ",") + " EUR inkl. MwSt")
    assert faults(baseline.check(euros)) != []
    updated = baseline.updated([euros])
    assert [faults(updated.check(run)) for run in (euros, LATER)] == [[], []]
    assert faults(updated.check(BROKEN["blank"][0])) == [("price", "gone")]
    assert updated.records == 150


@pytest.mark.parametrize(
    "edit", [{"ignore": True}, {"ignore": ["thinned"]}, {"usual": {"missing": 0.5}}]
)
def test_a_person_can_loosen_a_field_and_an_update_keeps_it(baseline, registry, edit):
    document = baseline.to_json()
    document["fields"]["author"].update(edit)
    loosened = Baseline.from_json(document, registry).updated([books(100, seed=2)])
    assert faults(loosened.check(BROKEN["half"][0])) == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data["fields"].clear(), "anything would pass"),
        (lambda data: data["classifiers"].pop("price"), "'price' does not agree"),
        (lambda data: data["classifiers"]["price"][0].pop("features"), "classifier is damaged"),
        (lambda data: data["fields"]["price"].update(ignored=True), "unknown field `ignored`"),
        (lambda data: data["fields"]["price"].update(ignore=["thined"]), "Did you mean 'thinned'"),
        (lambda data: data["fields"]["price"]["usual"].update(missing=50), "'price' is damaged"),
        (lambda data: data["fields"]["price"]["usual"].update(mising=1), "Did you mean 'missing'"),
    ],
)
def test_a_damaged_baseline_is_an_error(baseline, registry, damage, message):
    document = baseline.to_json()
    damage(document)
    with pytest.raises(InputError, match=message):
        Baseline.from_json(document, registry)


def test_a_renamed_field_is_still_known_to_be_part_of_another(registry):
    records = [{"price": one["price"], "offer": f"Now {one['price']}"} for one in LATER]
    document = renamed(
        Baseline.learn([records], registry).to_json(), {"price": "cost", "offer": "offer"}
    )
    later = [{"cost": one["price"], "offer": one["offer"]} for one in records]
    assert Baseline.from_json(document, registry).check(later).findings == ()


def test_a_saved_baseline_is_the_same_when_loaded(baseline, registry, tmp_path):
    baseline.save(tmp_path / "b.json")
    assert json.loads((tmp_path / "b.json").read_bytes()) == baseline.to_json()
    assert Baseline.load(tmp_path / "b.json", registry).to_json() == baseline.to_json()


def test_the_first_format_still_opens(registry):
    baseline = Baseline.load(
        Path(__file__).parents[2] / "fixtures/formats/baseline-1.json", registry
    )
    assert faults(baseline.check(LATER)) == []
    assert faults(baseline.check(swap("price", "rating"))) == [
        ("price", "swapped"),
        ("rating", "swapped"),
    ]


def test_records_can_come_one_at_a_time(baseline):
    checker = baseline.checker()
    for record in LATER:
        checker.add(record)
    assert checker.verdict().passed
    for record in changed(records=books(50, seed=2), price=lambda one: None):
        checker.add(record)
    assert faults(checker.verdict()) == [("price", "thinned")]


def test_a_fault_late_in_a_run_longer_than_the_sample_is_caught(baseline):
    late = changed(records=books(500, seed=3), title=lambda one: f"<i>{one['title']}</i>")
    assert faults(baseline.check(books(2500, seed=2) + late)) == [("title", "markup")]


def test_repeats_are_estimated_once_there_are_too_many_to_remember(monkeypatch):
    monkeypatch.setattr(run_module, "MOST_HASHES", 1000)
    run = Run({"id": number % 10_000} for number in range(20_000))
    assert run.repeats == pytest.approx(10_000, rel=0.1)
