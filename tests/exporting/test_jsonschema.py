import json

import pytest
from jsonschema import Draft202012Validator

import schemafilter
from exporting import sites
from schemafilter.schema.steps import Columns, Join, Lift, Rename, Split


def validator_of(wrapper):
    schema = json.loads(schemafilter.export(wrapper, to="jsonschema"))
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize(
    ("change", "is_valid"),
    [({}, True), ({"price": None}, True), ({"price": 4.5}, False), ({"colour": "red"}, False)],
)
def test_it_accepts_the_records_and_refuses_other_shapes(cards, change, is_valid):
    record = cards.extract(html=sites.page(sites.card, [12, 13]))[0]
    assert validator_of(cards).is_valid(record | change) is is_valid


def test_it_describes_the_objects_of_a_list():
    wrapper = sites.offers_wrapper()
    record = wrapper.extract(html=sites.page(sites.offers, [12, 13]))[0]
    assert validator_of(wrapper).is_valid(record)
    record[wrapper.columns[-1]][0].popitem()
    assert not validator_of(wrapper).is_valid(record)


def test_it_describes_the_record_after_the_steps(cards):
    steps = [
        Split("author", ("first", "last"), {}),
        Join(("title", "price")),
        Rename({"url": "link"}),
        Columns({"title": "title", "last": "last", "link": "link", "isbn": None}),
    ]
    schema = validator_of(cards.with_steps(steps)).schema
    assert schema["required"] == ["title", "last", "link", "isbn"]
    assert schema["properties"]["last"] == {"type": ["string", "null"]}
    assert schema["properties"]["link"]["format"] == "iri-reference"
    assert schema["properties"]["isbn"] == {"type": "null"}


def test_a_type_that_it_cannot_tell_is_named(cards, caplog):
    caplog.set_level("INFO", "schemafilter")
    validator_of(cards.with_steps([Lift("title", "key", "part")]))
    assert "not expressed: part: its type is left open" in caplog.messages
