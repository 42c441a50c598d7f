import json

import pytest

import schemafilter
from schemafilter.doubts import doubts_raised
from schemafilter.tables.write import write_records

TITLES = ["Walden", "Emma", "Ivanhoe", "Dracula", "Kim", "Ulysses"]


def books():
    return [
        {"_page": "1.html", "title": title, "url": f"https://a.example/{n}", "price": f"${n}.50"}
        for n, title in enumerate(TITLES, 1)
    ]


def changes(old, new, **options):
    found = schemafilter.diff(old, new, **options)
    return found.key, [(row["_change"], row.get("title"), row["_before"]) for row in found]


def test_added_removed_and_changed_records_are_told_apart(run, tmp_path):
    old, new = books()[:5], books()[1:][::-1]
    new[1] |= {"price": "$9.00", "title": "Kim (new)"}
    new[2]["_page"] = "2.html"
    write_records(old, tmp_path / "old.csv")
    write_records(new, tmp_path / "new.jsonl")
    done = run("diff", "old.csv", "new.jsonl")
    assert (done.returncode, done.stderr) == (1, "1 added, 1 removed, 1 changed. Key: url.\n")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"_change": "added", **new[0], "_before": None},
        {"_change": "changed", **new[1], "_before": {"title": "Kim", "price": "$5.50"}},
        {"_change": "removed", **old[0], "_before": None},
    ]
    assert run("diff", "old.csv", "old.csv").returncode == 0


def test_the_summary_is_for_reading_and_cannot_steer_the_terminal(capsys):
    new = books()
    new[0]["price"], new[1]["title"] = None, "\x1b[2JEmma"
    schemafilter.diff(books(), new, format="table")
    assert capsys.readouterr().out.splitlines() == [
        "~ Walden  https://a.example/1  price: $1.50 -> (empty)",
        "~ https://a.example/2  title: Emma -> \\x1b[2JEmma",
        "0 added, 0 removed, 2 changed. Key: url.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("$4.50", "$ 4.5", False),
        ("$4.50", {"amount": 4.5, "currency": "$"}, False),
        ("3 May 2025", "2025-05-03", False),
        (12, "12", False),
        ("", None, False),
        (["a", "b"], ["a", "b "], False),
        ("$4.50", "€4.50", True),
        ("007", "7", True),
        (0, None, True),
        (["a b"], ["a", "b"], True),
        ({"width": 1, "height": 2}, {"height": 1, "width": 2}, True),
    ],
)
def test_values_are_compared_by_their_kind(old, new, differs):
    assert bool(schemafilter.diff([{"id": "a", "x": old}], [{"id": "a", "x": new}])) == differs


def test_a_spreadsheet_of_typed_records_equals_their_json(tmp_path):
    records = [{"id": "a", "price": {"amount": 4.5, "currency": "$"}, "size": {"width": 3}}]
    write_records(records, tmp_path / "a.csv")
    assert schemafilter.diff(tmp_path / "a.csv", records) == []


def test_a_combination_is_the_key_and_a_price_is_no_part_of_it():
    old = [
        {"title": title, "size": size, "price": f"${10 * n + m}.00"}
        for n, title in enumerate(TITLES)
        for m, size in enumerate("SML")
    ]
    new = [old[0] | {"price": "$99.00"}, *old[1:]]
    assert changes(old, new) == (["title", "size"], [("changed", "Walden", {"price": "$0.00"})])


def test_a_row_number_is_no_key_and_a_lasting_id_is():
    def numbered(titles):
        return [{"id": n, "title": title} for n, title in enumerate(titles, 1)]

    assert changes(numbered(TITLES[1:]), numbered(TITLES))[0] == ["title"]
    renamed = numbered(["Walden", "Persuasion", *TITLES[2:]])
    assert changes(numbered(TITLES), renamed) == (
        ["id"],
        [("changed", "Persuasion", {"title": "Emma"})],
    )


def test_a_link_that_does_not_last_is_no_key():
    new = [book | {"url": book["url"] + "?session=2"} for book in books()]
    assert changes(books(), new)[0] == ["title"]


def test_a_namesake_at_another_address_is_another_record():
    new = [books()[0] | {"url": "https://a.example/new"}, *books()[1:]]
    assert changes(books(), new)[1] == [("added", "Walden", None), ("removed", "Walden", None)]


def test_without_a_sound_key_it_says_so_and_pairs_nothing():
    old = [{"title": "Mug", "stock": stock} for stock in (3, 5, 5, 8)]
    with doubts_raised() as doubts:
        found = changes(old, [*old[:3], {"title": "Mug", "stock": 7}])
    assert found == ([], [("added", "Mug", None), ("removed", "Mug", None)])
    assert "no field tells them apart" in str(doubts[0])


def test_copies_are_counted_and_a_given_key_that_repeats_is_a_doubt():
    assert changes(books(), [*books(), books()[0]])[1] == [("added", "Walden", None)]
    old = [book | {"title": "Emma"} for book in books()[:2]]
    with doubts_raised() as doubts:
        found = changes(old, [old[0], old[1] | {"price": "$7"}], key="title")
    assert [change for change, *_ in found[1]] == ["added", "removed"]
    assert "2 records whose title is empty or not unique" in str(doubts[0])


def test_an_unknown_key_is_an_error_and_an_empty_run_is_not():
    with pytest.raises(schemafilter.InputError, match="Did you mean 'title'"):
        schemafilter.diff(books(), books(), key="titel")
    assert schemafilter.diff([], books(), key="title").counts["added"] == 6
    assert schemafilter.diff(books(), []).counts["removed"] == 6


def test_dataframes_are_records_everywhere(registry):
    frame = pytest.importorskip("pandas").DataFrame(books())
    assert changes(frame, frame[1:])[1] == [("removed", "Walden", None)]
    baseline = schemafilter.baseline(frame, registry=registry)
    assert schemafilter.check([frame, frame], baseline=baseline).records == 12
    assert not schemafilter.check(frame.assign(title=None), baseline=baseline).passed
