"""A user's corrections steer one source, and outlast the next sync."""

import json
import shlex
from functools import partial

import pytest
from click.testing import CliRunner

import schemafilter
from generated_shop import ITEM, REDESIGNED, books, items, page
from schemafilter import Wrapper
from schemafilter.cli.main import cli
from schemafilter.doubts import doubts_raised

NORTH, SOUTH = books(12, 1), books(12, 2)
CODED = ITEM.replace("</li>", '<i hidden data-day="{added}"></i><em>{brand}</em></li>')


@pytest.fixture
def sync(tmp_path, monkeypatch, registry):
    monkeypatch.chdir(tmp_path)
    for name, content in (("north", items(NORTH, CODED)), ("south", items(SOUTH, REDESIGNED))):
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.html").write_text(page(content, "<div>{}</div>"))
    options = {"output": "out", "visual": "off", "registry": registry}
    return partial(schemafilter.sync, ["north", "south"], **options)


def column(synced, name, source):
    return [row[name] for row in synced.rows if row["_source"] == source]


def test_an_example_steers_only_its_own_site_and_lasts(sync):
    names = ["title", "maker"]
    plain = sync(fields=names, output=None)
    taught = sync(fields=names, examples={"maker": NORTH[3]["rating"]})
    assert column(taught, "maker", "north") == [book["rating"] for book in NORTH]
    assert column(taught, "maker", "south") == column(plain, "maker", "south")
    assert taught.wrappers["south"].data.learned.examples == []
    assert sync(fields=names).rows == taught.rows


def test_two_examples_may_be_about_two_sites_and_add_to_the_earlier_ones(sync):
    names = ["who", "score"]
    sync(fields=names, examples={"who": NORTH[0]["title"], "score": SOUTH[0]["price"]})
    synced = sync(fields=names, examples={"score": NORTH[1]["price"]})
    assert column(synced, "who", "north") == [book["title"] for book in NORTH]
    assert column(synced, "score", "north") == [book["price"] for book in NORTH]
    assert column(synced, "score", "south") == [book["price"] for book in SOUTH]


def test_a_second_sync_keeps_added_and_renamed_columns(sync):
    sync()
    path = "out/wrappers/north.json"
    changes = {"add": {"day": "i::attr(data-day)"}, "rename": {"title": "book"}}
    schemafilter.edit(path, pages="north", output=path, **changes)
    synced = sync()
    assert column(synced, "day", "north") == [book["added"] for book in NORTH]
    assert [row["book"] for row in synced.rows] == [book["title"] for book in NORTH + SOUTH]
    steps = Wrapper.load(path).data.steps
    assert (sync().rows, Wrapper.load(path).data.steps) == (synced.rows, steps)


def test_a_wrapper_that_was_changed_in_an_editor_is_kept_and_no_other(sync, tmp_path):
    sync(fields=["title", "price"])
    north, south = (tmp_path / f"out/wrappers/{name}.json" for name in ("north", "south"))
    data = json.loads(north.read_bytes())
    data["fields"][1]["prefix"] = "$"
    north.write_text(json.dumps(data))
    south.write_text(json.dumps(json.loads(south.read_bytes()), sort_keys=True))
    with doubts_raised() as doubts:
        synced = sync(fields=["title", "price", "rating"])
    assert column(synced, "price", "north")[0] == NORTH[0]["price"][1:]
    assert SOUTH[0]["rating"].startswith(column(synced, "rating", "south")[0])
    assert any("north.json is kept and has no such field" in str(doubt) for doubt in doubts)


def test_every_remedy_works_when_it_is_pasted(sync):
    remedies = []
    for command in ("--fields title,edition,location,maker", "--rounds 0", "--records auto"):
        arguments = ["sync", "north", "south", "--visual", "off", *command.split(), "-o"]
        with doubts_raised() as doubts:
            CliRunner().invoke(cli, [*arguments, "first"], catch_exceptions=False)
        for doubt in (doubt for doubt in doubts if doubt.remedy):
            remedies.append(doubt.remedy)
            pasted = [*arguments, f"out{len(remedies)}", *shlex.split(doubt.remedy)]
            with doubts_raised() as after:
                assert CliRunner().invoke(cli, pasted, catch_exceptions=False).exit_code == 0
            assert doubt not in after
    assert remedies


def test_each_source_is_typed_by_its_own_formats_and_may_be_a_dataframe(registry):
    pandas = pytest.importorskip("pandas")
    titles = [book["title"] for book in NORTH[:3]]
    ours = pandas.DataFrame({"title": titles, "price": ["$1,299.50", "$4.50", "$7.00"]})
    theirs = [{"title": "Der Zauberberg", "price": price} for price in ("1.299,50 €", "4,50 €")]
    rows = schemafilter.sync({"us": ours, "de": theirs}, typed=True, registry=registry).rows
    assert [(row["_source"], *row["price"].values()) for row in rows[::3]] == [
        ("us", 1299.5, "$"),
        ("de", 1299.5, "€"),
    ]
