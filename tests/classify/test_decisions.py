"""The scorer that every decision uses."""

import pytest
from schemafilter.classify.decisions import Scorer, measure

from schemafilter import Feature
from schemafilter.doubts import doubt, doubts_raised

SCORER = Scorer({"length": 1.0}, {"length": 3.0}, bias=0.0)


def test_a_feature_that_was_not_fitted_counts_by_its_declared_weight():
    features = [Feature("length", len, "name", weight=-9), Feature("up", str.isupper, "name", 1, 5)]
    names = ["long", "UP"]
    best, rival = SCORER.joined_by(features).rank(names, [measure(n, features) for n in names])
    assert (best.candidate, best.score, best.reasons(rival)) == ("UP", 4.0, ["up"])
    assert best.probability + rival.probability == pytest.approx(1)


def test_a_missing_feature_speaks_neither_for_nor_against():
    assert SCORER.judge("x", {}).probability == 0.5


def test_huge_scores_do_not_overflow():
    assert SCORER.judge("x", {"length": -1e9}).probability == 0
    assert SCORER.rank("ab", [{"length": 0}, {"length": 1e9}])[0].probability == 1


def test_a_doubt_is_a_warning_and_reaches_every_listener(caplog):
    with doubts_raised() as outer, doubts_raised() as inner:
        doubt("which list")
    assert (
        list(map(str, outer)) == list(map(str, inner)) == caplog.messages == ["Not sure which list"]
    )
