"""What only typed values, a run's size, an owner's limits or a plugin's rule can show."""

import json
import re
from pathlib import Path

import pytest

import schemafilter
from generated_shop import books, items, page
from schemafilter import Baseline, Check, Finding, InputError, PluginError, hookimpl
from schemafilter.schema.steps import Rename

MONTHS = ["janvier", "février", "mars", "avril", "mai", "juin"] * 2


def offers(count, seed=0):
    found = []
    for number, book in enumerate(books(count, seed)):
        year, month, day = book["added"].split("-")
        slug = book["title"].lower().replace(" ", "-")
        found.append(
            {
                "title": book["title"],
                "price": book["price"],
                "cost": {"amount": float(book["price"][1:]), "currency": "$"},
                "date": f"{day}/{month}/{year} 10:{number % 60:02}",
                "sortie": f"{int(day)} {MONTHS[int(month) - 1]} {year}",
                "url": f"https://shop.example/b/{slug}/{seed + 1}{number:03}",
                "image": f"https://img.shop.example/{seed + 1}{number:03}.jpg",
            }
        )
    return found


LATER = offers(60, seed=1)


@pytest.fixture(scope="module")
def baseline(registry):
    return Baseline.learn([offers(100)], registry)


def changed(name, change, every=1):
    return [one if n % every else {**one, name: change(one[name])} for n, one in enumerate(LATER)]


def times(factor):
    return changed("price", lambda text: f"${float(text[1:]) * factor:.2f}")


def found(verdict):
    return [(one.level, one.kind, one.field) for one in verdict.findings]


BROKEN = {
    "times 100": (times(100), "price", "times higher"),
    "over 100": (times(0.01), "price", "times lower"),
    "negative": (changed("price", "-{}".format), "price", "are negative"),
    "euros": (changed("price", lambda text: f"€{text[1:]}"), "price", "another currency"),
    "cents": (
        changed("cost", lambda one: {**one, "amount": round(one["amount"] * 100)}),
        "cost.amount",
        "times higher",
    ),
    "typed euros": (
        changed("cost", lambda one: {**one, "currency": "€"}),
        "cost.currency",
        "another currency",
    ),
    "month first": (
        changed("date", lambda text: re.sub(r"(..)/(..)", r"\2/\1", text, count=1)),
        "date",
        "day and month",
    ),
    "early days": (
        changed("date", lambda text: f"10/{int(text[:2]) % 12 + 1:02}{text[5:]}"),
        "date",
        "day and month",
    ),
    "1970": (changed("date", lambda text: text.replace("2024", "1970")), "date", "year 1970"),
    "some 1970": (changed("sortie", lambda text: "1 janvier 1970", 4), "sortie", "year 1970"),
    "relative": (changed("url", lambda text: text[20:]), "url", "are relative"),
    "login": (
        changed("url", lambda text: f"https://shop.example/konto?weiter={text[20:]}"),
        "url",
        "lead to /konto",
    ),
    "denied": (changed("title", lambda text: "Access Denied", 20), "title", "an error page's"),
    "halved": (changed("title", lambda text: text[: len(text) // 2]), "title", "cut"),
    "two thirds": (changed("title", lambda text: text[: len(text) * 3 // 4]), "title", "as long"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_fault_is_named(baseline, name):
    records, field, words = BROKEN[name]
    (failure,) = baseline.check(records).failures
    assert (failure.field, words in failure.seen) == (field, True), failure


SOUND = {
    "as it is": LATER,
    "dearer": times(1.6),
    "a sale": times(0.5),
    "a later month": changed("date", lambda text: f"{text[:3]}02/2025{text[10:]}"),
    "its first days": changed("date", lambda text: f"0{int(text[:2]) % 9 + 1}/02/2025{text[10:]}"),
    "another image host": changed("image", lambda text: text.replace("img.shop", "cdn7.media")),
    "a book's name": changed("title", lambda text: "Access Denied", 60),
}


@pytest.mark.parametrize("name", SOUND)
def test_ordinary_drift_passes(baseline, name):
    assert baseline.check(SOUND[name]).failures == []


def test_an_error_page_in_any_language_shows_by_its_hollow_records(baseline):
    records = [one if n % 20 else {"title": "Aðgangi hafnað"} for n, one in enumerate(LATER)]
    assert found(baseline.check(records)) == [("failure", "refusal", None)]


def test_a_fall_in_the_count_fails_after_three_runs_of_like_size(baseline, registry):
    assert found(baseline.check(LATER[:5])) == [("note", "count", None)]
    steady = Baseline.learn([offers(size, size) for size in (50, 55, 60)], registry)
    assert found(steady.check(LATER[:5])) == [("failure", "count", None)]
    assert found(steady.check(LATER[:40])) == []
    assert steady.updated([offers(5, 9)]).check(LATER[:5]).passed


def test_a_copied_run_is_a_note(baseline):
    assert found(baseline.check(offers(100)[::-1])) == [("note", "stale", None)]


def test_one_brand_fails_only_where_several_runs_were_each_mixed(registry):
    faber = [{**one, "brand": "Faber"} for one in books(40, 3)]
    one_run, two_runs = [books(40)], [books(40), books(40, 1)]
    assert found(Baseline.learn(one_run, registry).check(faber)) == [("note", "constant", "brand")]
    assert not Baseline.learn(two_runs, registry).check(faber).passed


@pytest.mark.parametrize(
    ("lost", "passes"),
    [(["fact_3"], True), (["title"], False), ([f"fact_{n}" for n in range(12)], False)],
)
def test_the_losses_in_two_records_add_up(registry, lost, passes):
    def detail(book, seed):
        return {"title": book["title"]} | {f"fact_{n}": f"{seed + n} cm" for n in range(30)}

    *good, first, second = (detail(book, seed) for seed, book in enumerate(books(7)))
    emptied = [{**one, **dict.fromkeys(lost)} for one in (first, second)]
    assert Baseline.learn([good], registry).check(emptied).passed is passes


def limited(baseline, name, **limits):
    document = baseline.to_json()
    document["fields"][name].update(limits)
    return Baseline.from_json(document, baseline.registry)


@pytest.mark.parametrize(
    ("name", "limits", "value"),
    [
        ("price", {"min": 1}, "$0.50"),
        ("price", {"min": 1}, "Call us"),
        ("price", {"max": 100}, "$1,200.00"),
        ("cost.amount", {"max": 100}, {"amount": 101, "currency": "$"}),
        ("date", {"min": "2024-01-01", "max": "2025-02"}, "01/03/2025 10:00"),
        ("url", {"pattern": r"https://shop\.example/.*"}, "https://other.example/b/1"),
        ("title", {"required": True}, None),
        ("url", {"unique": True}, LATER[1]["url"]),
    ],
)
def test_one_record_past_a_limit_fails(baseline, name, limits, value):
    strict = limited(baseline, name, **limits)
    assert strict.check(LATER).passed
    records = [{**LATER[0], name.partition(".")[0]: value}, *LATER[1:]]
    assert found(strict.check(records)) == [("failure", "limit", name)]
    assert not strict.updated([LATER]).check(records).passed


def test_a_limit_holds_under_another_spelling_of_the_name(baseline):
    shouted = [{key.upper(): value for key, value in one.items()} for one in LATER]
    assert limited(baseline, "title", required=True).check(shouted).passed


@pytest.mark.parametrize("limits", [{"pattern": "("}, {"min": "soon"}, {"minimum": 1}])
def test_a_limit_that_makes_no_sense_is_an_error(baseline, limits):
    with pytest.raises(InputError, match="'price' is damaged"):
        limited(baseline, "price", **limits)


def test_min_records(baseline):
    assert schemafilter.check(LATER, baseline=baseline, min_records=60).passed
    verdict = schemafilter.check(LATER, baseline=baseline, min_records=61)
    assert found(verdict) == [("failure", "count", None)]


def with_rule(rule):
    class Rules:
        @hookimpl
        def register_checks(self):
            return [Check("mine", rule)]

    return schemafilter.load_plugins([Rules()])


def test_rules_and_findings_use_the_names_that_the_user_sees(shop_wrapper):
    def rule(records):
        yield Finding("mine", "cost", "less", records[0]["cost"], level="note")

    swapped = [{**one, "price": one["rating"], "rating": one["price"]} for one in books(12, 5)]
    verdict = schemafilter.check(
        [schemafilter.parse_page(page(items(swapped)))],
        wrapper=shop_wrapper.with_steps([Rename({"price": "cost"})]),
        registry=with_rule(rule),
    )
    assert "price" not in str(verdict)
    assert "rating: 12 of 12 values now look like cost" in str(verdict)
    assert [one.seen for one in verdict.notes] == [swapped[0]["price"]]


@pytest.mark.parametrize("rule", [lambda records: ["too dear"], lambda records: 1 / 0])
def test_a_broken_rule_is_blamed(baseline, rule):
    with pytest.raises(PluginError, match="mine"):
        Baseline.from_json(baseline.to_json(), with_rule(rule)).check(LATER)


def test_the_sample_of_the_second_format_opens_whole(registry):
    sample = Path(__file__).parents[2] / "fixtures/formats/baseline-2.json"
    baseline = Baseline.load(sample, registry)
    assert baseline.to_json() == json.loads(sample.read_bytes())
    records = [{"title": one["title"], "price": "$0.10"} for one in books(1, 9)]
    assert found(baseline.check(records)) == [
        ("failure", "limit", "price"),
        ("failure", "count", None),
    ]


def test_prices_ten_times_as_high_fail_and_so_does_a_fifth_of_them_at_zero(baseline):
    higher = [{**row, "price": f"${10 * float(row['price'][1:]):.2f}"} for row in LATER]
    zeros = [row if at % 5 else {**row, "price": "$0.00"} for at, row in enumerate(LATER)]
    for records in (higher, zeros):
        failures = baseline.check(records).failures
        assert [(found.kind, found.field) for found in failures] == [("range", "price")]
