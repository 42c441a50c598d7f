import logging

import pytest

CLEAN = ("{title}", "{author}", "{format}", "{price}")


def cells(synced, source):
    rows = [row for row in synced.rows if row["_source"] == source]
    return [[row[name] for name in synced.columns if row[name] is not None] for row in rows]


def written(books, *layout):
    return [[cell.format(**book) for cell in layout] for book in books]


def recuts(synced):
    return [(one.source, one.action) for one in synced.changes if "gain" in one.evidence]


@pytest.fixture
def peers(shop):
    return [shop(name, *CLEAN) for name in "abc"]


@pytest.mark.parametrize(
    ("part", "pattern"), [("{month}", "<month>"), ("{season}", "(Spring|Summer|Autumn|Winter)")]
)
def test_example_2_of_the_paper(shop, sync, books, tmp_path, part, pattern):
    """The price splits off in one source, then the format in the other; a rule joins the date."""
    one = shop("one", "{title}", "{price}", "{format} " + part, "{year}")
    two = shop("two", "{title}", "{format} {price}")
    rules = tmp_path / "rules.toml"
    rules.write_text(f'[fields.published]\nvalue = "{pattern} <year>"')
    synced = sync(two, one, rules=rules)
    layout = (part + " {year}", "{title}", "{format}", "{price}")
    assert cells(synced, "one") == written(books("one"), *layout)
    assert cells(synced, "two") == written(books("two"), *layout[1:])
    assert synced.columns == ["published", "text", "text_2", "price"]


def test_without_its_rule_a_date_of_no_known_type_is_not_joined(shop, sync, books):
    one = shop("one", "{title}", "{price}", "{format}", "{season}", "{year}")
    synced = sync(shop("two", "{title}", "{format} {price}"), one)
    assert recuts(synced) == [("two", "split")]


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_sources_the_faulty_one_yields(shop, sync, order):
    sources = [shop("sound", *CLEAN), shop("glued", "{title}", "{author}", "{format} {price}")]
    assert recuts(sync(*sources[::order])) == [("glued", "split")]


def test_sound_sources_are_left_as_they_are(peers, shop, sync, books):
    synced = sync(*peers, shop("x", *reversed(CLEAN)))
    assert recuts(synced) == []
    assert cells(synced, "x") == written(books("x"), *CLEAN)


@pytest.mark.parametrize("glue", [" ", ", ", " - ", " | ", "|", " Price: ", ", Price: "])
def test_a_glued_field_is_split_and_keeps_no_separator(peers, shop, sync, books, glue):
    synced = sync(*peers, shop("x", "{title}", "{author}", "{format}" + glue + "{price}"))
    assert recuts(synced) == [("x", "split")]
    assert cells(synced, "x") == written(books("x"), *CLEAN)


def test_words_alone_place_a_cut(peers, shop, sync, books):
    synced = sync(*peers, shop("x", "{title} {format} {author}", "{price}"))
    assert cells(synced, "x") == written(books("x"), *CLEAN)


def test_a_fragment_moves_back_to_its_field(shop, sync, books):
    layout = ("{title}", "{month} {year}", "{author}")
    broken = shop("x", "{title}", "{month}", "{year} {author}")
    synced = sync(*(shop(name, *layout) for name in "abc"), broken)
    assert cells(synced, "x") == written(books("x"), *layout)


def test_a_field_of_one_source_keeps_its_column_though_another_is_vacant(peers, shop, sync, books):
    synced = sync(*peers, shop("x", "{title}", "{author}", "{phone}", "{price}"))
    assert len(synced.columns) == 5
    assert [row["phone"] for row in synced.rows[-24:]] == [one["phone"] for one in books("x")]
    assert {row["phone"] for row in synced.rows[:-24]} == {None}


def test_dates_in_different_formats_share_a_column(shop, sync):
    formats = ["{month} 4, {year}", "4 {month} {year}", "{year}-03-04", "3/4/{year}"]
    synced = sync(*(shop(f"s{at}", "{title}", date) for at, date in enumerate(formats)))
    assert synced.columns == ["text", "date"]


def test_labels_name_the_columns_and_leave_the_values(peers, shop, sync, books):
    labelled = shop("x", "Title: {title}", "by {author}", "Binding: {format}", "Cost: {price}")
    synced = sync(*peers, labelled, shop("y", "{title}", "Writer: {author}"))
    assert synced.columns == ["title", "writer", "binding", "cost"]
    assert cells(synced, "x") == written(books("x"), *CLEAN)


def test_a_label_that_is_one_of_several_stays_in_the_value(peers, shop, sync, books):
    layout = (*CLEAN, "From: {year} To: {year}")
    assert cells(sync(*peers, shop("x", *layout)), "x") == written(books("x"), *layout)


def test_a_common_value_before_a_label_is_not_taken_for_part_of_it(peers, shop, sync, books):
    synced = sync(*peers, shop("x", "{title}", "{author}", "{format} Price: {price}"))
    assert [one.reason for one in synced.changes if one.action == "strip"] == [
        "took the label 'Price:' off f3.2"
    ]


def test_what_a_sample_teaches_is_applied_to_every_record(peers, shop, sync, books):
    synced = sync(*peers, shop("x", "{title} {author}", "{format} {price}", count=1000))
    assert cells(synced, "x") == written(books("x", 1000), *CLEAN)


def test_a_reference_recuts_a_lone_source_and_lends_its_names(shop, sync, books):
    known = shop("known", Book="{title}", Writer="{author}", Cost="{price}", Tel="{phone}")
    before = known.read_bytes()
    synced = sync(shop("x", "{price}", "{title} - {author}"), reference=[known])
    assert synced.columns == ["Book", "Writer", "Cost", "Tel"]
    assert cells(synced, "x") == written(books("x"), "{title}", "{author}", "{price}")
    assert len(synced.rows) == 24
    assert known.read_bytes() == before


def test_a_rule_alone_cuts_names_and_unlabels_a_field(shop, sync, books, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('[fields.binding]\nlabel = "bound as"\nvalue = "Paperback|Hardcover|Audio CD"')
    synced = sync(shop("x", name="{title} bound as {format}"), rules=rules)
    assert synced.columns == ["binding", "name"]
    assert cells(synced, "x") == written(books("x"), "{format}", "{title}")


def test_progress_shows_by_round(peers, shop, sync, caplog):
    with caplog.at_level(logging.INFO, "schemafilter"):
        sync(*peers, shop("x", "{title}", "{author}", "{format} {price}"))
    assert caplog.messages == ["round 1: 1 of 4 sources changed", "round 2: 0 of 4 sources changed"]


def test_no_rounds_only_match(peers, shop, sync):
    assert recuts(sync(*peers, shop("x", "{title}", "{format} {price}"), rounds=0)) == []


def test_the_search_by_record_splits_too_and_loses_no_text(peers, shop, sync, books):
    layout = ("{title}", "{author}", "{format} {price}")
    synced = sync(*peers, shop("x", *layout), search="records", rounds=1)
    assert ("x", "split") in recuts(synced)
    assert [sorted(" ".join(row).split()) for row in cells(synced, "x")] == [
        sorted(" ".join(row).split()) for row in written(books("x"), *layout)
    ]
