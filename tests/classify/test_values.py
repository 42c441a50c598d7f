import json

import pytest

from schemafilter import Feature, InputError, PluginError, ValueClassifier
from trees import BOOKS

TITLES, AUTHORS, PRICES = zip(*BOOKS, strict=True)


@pytest.fixture
def features(registry):
    return list(registry.features.values())


def test_a_value_is_judged_with_the_features_that_decided_it(features):
    prices = ValueClassifier.learn(PRICES, features)
    assert prices.judge("$7.10").accepted
    assert prices.judge("$7.10").score > 0.9
    verdict = prices.judge("7.10")
    assert not verdict.accepted
    assert {"is_price", "is_number"} <= set(verdict.reasons)


def test_one_value_is_enough_though_its_variance_is_zero(features):
    dates = ValueClassifier.learn(["May 3, 2017"], features)
    assert dates.judge("May 3, 2017").score == pytest.approx(1)
    assert dates.judge("June 14, 2021").accepted
    assert not dates.judge("Walden").accepted


def test_nothing_is_accepted_by_a_type_without_values(features):
    empty = ValueClassifier.learn(["", ""], features)
    assert (empty.judge("x").score, empty.similarity(empty)) == (0, 0)


def test_recurring_words_tell_apart_values_that_look_the_same(features):
    heights = ValueClassifier.learn([f"{n} cm high" for n in range(10, 30)], features)
    assert heights.judge("31 cm high").reasons == ()
    assert heights.judge("31 kg each").reasons == ("vocabulary",)


def test_similarity_is_symmetric_and_finds_the_same_kind_of_value(features):
    first, second, authors = (
        ValueClassifier.learn(values, features) for values in (PRICES[:6], PRICES[6:], AUTHORS)
    )
    assert first.similarity(second) == pytest.approx(second.similarity(first))
    assert first.similarity(second) > 0.9
    assert first.similarity(authors) < 0.1


def test_a_saved_classifier_judges_the_same_whatever_the_order_it_learnt_in(features):
    learnt = ValueClassifier.learn(AUTHORS, features)
    saved = json.dumps(ValueClassifier.learn(reversed(AUTHORS), features).to_json())
    loaded = ValueClassifier.from_json(json.loads(saved), features)
    assert [loaded.judge(text) for text in TITLES] == [learnt.judge(text) for text in TITLES]


def test_a_third_partys_feature_joins_in_and_is_named_when_missing(features):
    is_even = Feature("is_even", lambda text: float(int(text) % 2 == 0), spread=0.05)
    evens = [str(number) for number in range(10, 40, 2)]
    assert ValueClassifier.learn(evens, features).judge("33").accepted
    learnt = ValueClassifier.learn(evens, [*features, is_even])
    assert (learnt.judge("33").accepted, learnt.judge("33").reasons) == (False, ("is_even",))
    with pytest.raises(PluginError, match="'is_even'"):
        ValueClassifier.from_json(learnt.to_json(), features)


@pytest.mark.parametrize("damage", [{"limit": 0}, {"features": {"length": "1"}}, {"shapes": None}])
def test_a_damaged_classifier_is_refused(features, damage):
    saved = ValueClassifier.learn(PRICES, features).to_json() | damage
    with pytest.raises(InputError, match="damaged"):
        ValueClassifier.from_json(saved, features)
