"""Small tables whose fields have names, as people export them."""

import json
import random

import pytest

FIRST = ["Ana", "Luis", "Marta", "Chen", "Priya", "Tom", "Omar", "Greta", "Ivan", "Nora"]
LAST = ["Okafor", "Tanaka", "Rossi", "Novak", "Dubois", "Khan", "Berg", "Silva", "Weiss"]
WORDS = ["Silent", "Harbor", "Golden", "Witness", "Frozen", "Signal", "Hollow", "Empire"]
RULES = """
[fields.year]
value = "<year>"
[fields.runtime]
label = "Runtime:"
value = "<int> min"
"""


def films(seed, count=10):
    pick = random.Random(seed)
    return [
        {
            "title": pick.choice(["The ", ""]) + " ".join(pick.sample(WORDS, pick.randint(2, 3))),
            "first": pick.choice(FIRST),
            "last": pick.choice(LAST),
            "actor": f"{pick.choice(FIRST)} {pick.choice(LAST)}",
            "year": str(pick.randint(1950, 2020)),
            "genre": pick.choice(["Drama", "Comedy", "Western"]),
            "country": pick.choice(["France", "Japan", "Kenya"]),
            "runtime": f"{pick.randint(80, 180)} min",
            "rating": f"{pick.randint(40, 95) / 10}/10",
            "awards": str(pick.randint(0, 30)),
            "nominations": str(pick.randint(0, 30)),
        }
        for _ in range(count)
    ]


@pytest.fixture
def source(tmp_path):
    def source(name, /, *plain, **cells):
        layout = {key: f"{{{key}}}" for key in plain} | cells
        rows = [{key: cell.format(**one) for key, cell in layout.items()} for one in films(name)]
        (tmp_path / f"{name}.json").write_text(json.dumps(rows))
        return tmp_path / f"{name}.json"

    return source


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.toml").write_text(RULES)
    return tmp_path / "rules.toml"


def column(synced, name, key):
    return [row[key] for row in synced.rows if row["_source"] == name]


def truth(name, cell):
    return [cell.format(**one) for one in films(name)]


@pytest.mark.parametrize("name", "bcdef")
def test_look_alike_fields_go_with_their_namesakes(source, sync, name):
    director = "{first} {last}"
    synced = sync(
        source("a", "title", "awards", "nominations", director=director),
        source(name, "title", "actor", "nominations", "awards", director=director),
    )
    assert column(synced, name, "director") == truth(name, director)
    for key in ("actor", "awards", "nominations"):
        assert column(synced, name, key) == truth(name, f"{{{key}}}")


def test_counts_and_word_sets_with_unrelated_names_stay_apart(source, sync):
    synced = sync(
        source("a", "title", "genre", "awards"), source("b", "title", "country", "nominations")
    )
    assert sorted(synced.columns) == ["awards", "country", "genre", "nominations", "title"]


def test_a_field_in_brackets_is_cut_off(source, sync):
    peers = [source(name, "title", "year", "genre") for name in "ab"]
    synced = sync(*peers, source("c", film="{title} ({year})", genre="{genre}"))
    assert column(synced, "c", "title") == truth("c", "{title}")
    assert column(synced, "c", "year") == truth("c", "{year}")


def test_first_and_last_names_are_merged_where_the_peers_have_one_field(source, sync):
    peers = [source(name, "title", director="{first} {last}") for name in "ab"]
    synced = sync(*peers, source("c", "title", first_name="{first}", last_name="{last}"))
    assert column(synced, "c", "director") == truth("c", "{first} {last}")


def test_a_part_does_not_name_its_column_after_the_whole(source, sync):
    glued = source("a", "title", details="{genre} | {runtime}")
    assert sync(glued, source("b", "title", "genre", "runtime")).columns == [
        "title",
        "genre",
        "runtime",
    ]


def test_a_rule_finds_its_value_in_the_midst_of_a_text(source, sync, rules):
    synced = sync(source("a", "title", info="{genre}, {year}, {runtime}, {rating}"), rules=rules)
    assert column(synced, "a", "year") == truth("a", "{year}")
    assert column(synced, "a", "runtime") == truth("a", "{runtime}")
    assert column(synced, "a", "rating") == truth("a", "{rating}")  # It is no date.


def test_rules_alone_join_no_other_fields(source, sync, rules):
    synced = sync(
        source("a", f1="{year}", f2="{actor}", f3="{genre}, Runtime: {runtime}"), rules=rules
    )
    assert column(synced, "a", "f2") == truth("a", "{actor}")
    assert column(synced, "a", "f3") == truth("a", "{genre}")
    assert column(synced, "a", "runtime") == truth("a", "{runtime}")
