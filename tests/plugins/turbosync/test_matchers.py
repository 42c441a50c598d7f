import pytest

from schemafilter import SourceField


@pytest.fixture
def field(books):
    def field(source, name, layout, **others):
        return SourceField(source, name, [layout.format(**one) for one in books(source)], **others)

    return field


def grouped(matcher, fields):
    return sorted([f"{one.source}.{one.name}" for one in group] for group in matcher.match(fields))


@pytest.mark.parametrize("name", ["turbo", "clusmatch", "progmatch"])
def test_each_matcher_finds_the_columns_without_being_told_how_many(registry, field, name):
    fields = [
        *(field("a", "1", "{title}"), field("a", "2", "{price}"), field("a", "3", "{author}")),
        *(field("b", "1", "{author}"), field("b", "2", "{title}"), field("b", "3", "{phone}")),
        *(field("c", "1", "{price}"), field("c", "2", "{title}")),
    ]
    assert grouped(registry.matchers[name], fields) == [
        ["a.1", "b.2", "c.2"],
        ["a.2", "c.1"],
        ["a.3", "b.1"],
        ["b.3"],
    ]


def test_labels_tell_fields_with_like_values_apart(registry, field):
    fields = [
        *(field("a", "1", "{title}"), field("b", "1", "{title}")),
        *(field("a", "2", "{price}", label="List"), field("a", "3", "{price}", label="Sale")),
        *(field("b", "2", "{price}", label="Sale:"), field("b", "3", "{price}", label="List:")),
    ]
    assert grouped(registry.matchers["turbo"], fields)[1:] == [["a.2", "b.3"], ["a.3", "b.2"]]


def test_the_one_field_left_fills_the_one_column_left(registry, field):
    fields = [field(source, "1", "{title}") for source in "abcdefx"]
    fields += [field(source, "2", "{year} g") for source in "abcdef"]
    fields += [field("x", "2", "about {year} grams (boxed)")]
    assert grouped(registry.matchers["turbo"], fields)[1] == [f"{one}.2" for one in "abcdefx"]
