"""A third party's kind of value works everywhere at once."""

import json
import random
import re
from types import SimpleNamespace

import pytest

import schemafilter
from schemafilter import PluginError, ValueKind, hookimpl
from schemafilter.values.kinds import kind_of

PLATE = ValueKind("plate", r"[A-Z]{2}\d\d [A-Z]{3}", weight=3)


def registry_with(kind):
    return schemafilter.load_plugins([SimpleNamespace(register_kinds=hookimpl(lambda: [kind]))])


def plates(seed, form="{}{}{:02} {}{}{}"):
    letter = random.Random(seed)
    pick = lambda count: letter.choices("ABCDEFGHKLMNP", k=count)  # noqa: E731
    return [form.format(*pick(2), number, *pick(3)) for number in range(30)]


@pytest.mark.parametrize(
    ("value", "kind"), [("CHF 12.50", "price"), ("1 299,00 zł", "price"), ("2024/05/03", "date")]
)
def test_naming_features_and_rules_agree_on_a_kind(registry, value, kind):

    assert kind_of([value], registry.kinds.values()) == kind
    assert registry.features[f"is_{kind}"].measure(value) == 1
    assert re.fullmatch(schemafilter.DATA_TYPES[kind], value, re.IGNORECASE)


def test_a_rule_can_name_it_and_sync_cuts_around_it(tmp_path):
    towns = ["Leith", "Upper Slaughter", "Ely"] * 10
    rows = [{"car": f"{plate} {town}"} for plate, town in zip(plates(0), towns, strict=True)]
    (tmp_path / "cars.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "rules.toml").write_text('[fields.registration]\nvalue = "<plate>"\n')
    synced = schemafilter.sync(
        [tmp_path / "cars.jsonl"], rules=tmp_path / "rules.toml", registry=registry_with(PLATE)
    )
    assert [row["registration"] for row in synced.rows] == plates(0)


def test_check_notices_values_that_are_no_longer_of_the_kind(registry):
    good, bad = (
        [{"car": one} for one in some] for some in (plates(0), plates(1, "{}{}{:02}X {}{}"))
    )
    assert not schemafilter.Baseline.learn([good], registry_with(PLATE)).check(bad).passed


def test_a_pattern_that_captures_is_refused():
    with pytest.raises(PluginError, match="kind 'x' has a pattern that captures"):
        registry_with(ValueKind("x", "(a|b)"))
