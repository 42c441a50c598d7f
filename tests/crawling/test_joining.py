from schemafilter.crawling.joining import Joiner


def joined(rows, details):
    pairs = [(row, {"_page": "d", **detail}) for row, detail in zip(rows, details, strict=True)]
    joiner = Joiner(pairs, list(details[0]))
    return [joiner.join(*pair) for pair in pairs] + [joiner.join(rows[0], {})]


def test_a_shared_column_comes_once_with_the_fuller_value_under_either_name():
    rows = [{"title": "Arc", "teaser": "A steel ar…"}, {"title": "Dome lamp", "teaser": "Low..."}]
    details = [
        {"title": "Arc lamp", "body": "A steel arch"},
        {"title": "Dome", "body": "Low light"},
    ]
    assert joined(rows, details) == [
        {"title": "Arc lamp", "teaser": "A steel arch"},
        {"title": "Dome lamp", "teaser": "Low light"},
        {"title": "Arc", "teaser": "A steel ar…"},
    ]


def test_one_name_for_two_things_loses_neither():
    rows, details = [{"text": "New"}, {"text": "Sale"}], [{"text": "Of brass"}, {"text": "Of tin"}]
    assert joined(rows, details) == [
        {"text": "Of brass", "text_list": "New"},
        {"text": "Of tin", "text_list": "Sale"},
        {"text": None, "text_list": "New"},
    ]


def test_a_description_that_starts_with_the_title_stays_a_column():
    rows, details = [{"title": "Arc"}, {"title": "Dome"}], [{"a": "Arc is tall"}, {"a": "Dome is"}]
    assert joined(rows, details)[0] == {"title": "Arc", "a": "Arc is tall"}


def test_pages_that_disagree_are_a_doubt(doubts):
    rows = [{"price": "$4.50"}, {"price": "$7"}, {"price": "$8"}]
    details = [{"price": "$4.5"}, {"price": "$7"}, {"price": "$80"}]
    assert [row["price"] for row in joined(rows, details)] == ["$4.50", "$7", "$80", "$4.50"]
    assert [doubt.field for doubt in doubts] == ["price"]
