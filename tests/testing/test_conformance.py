from itertools import count

import pytest

from schemafilter import Change, Extractor, Feature, Kind, Pass, SchemaType, testing
from schemafilter.testing import at


def test_every_installed_plugin_conforms(registry):
    assert {"classic", "features", "filtration", "fivatech", "turbosync"} <= {
        plugin.name for plugin in registry.plugins
    }
    for plugin in registry.plugins:
        testing.check_plugin(plugin.name)


def test_a_tree_is_built_from_elements_texts_and_attributes():
    site = testing.source(
        ["<p><a href='/1'>Walden</a> $4</p><p><a>Emma</a></p>", "<p>sold <i>out</i></p>"],
        at("set", "p", at("basic", "a"), at("basic", "a/@href"), at("basic", "text()")),
    )
    assert testing.outline(site.root.children) == [
        {"set": [["Walden", "Emma"], ["/1"], ["$4", "sold"]]}
    ]
    assert [one.id for one in site.root.walk()] == ["t1", "t2", "t3", "t4", "t5"]


def test_an_xpath_that_finds_nothing_is_a_mistake():
    with pytest.raises(ValueError, match="'li' finds nothing"):
        testing.source("<p>text</p>", at("set", "li"))


def whole(samples, **others):
    return [SchemaType(Kind.BASIC, [one.child(*one.nodes) for one in samples], **others)]


def skipping(samples):
    rows = [(one, one.nodes[0].children) for one in samples]
    return [SchemaType(Kind.BASIC, [one.child(*row[::2]) for one, row in rows if row])]


def editing(samples):
    for sample in samples:
        sample.nodes[0].element.set("seen", "yes")
    return []


calls = count()


@pytest.mark.parametrize(
    ("induce", "problem"),
    [
        (lambda samples: whole([samples[0]]), "on no samples: .*IndexError"),
        (lambda samples: whole(samples[::-1]), "not in page order"),
        (lambda samples: whole(samples, name=str(next(calls))), "two runs gave different trees"),
        (skipping, "skips a sibling"),
        (editing, "it changed a page"),
    ],
)
def test_a_faulty_extractor_is_caught(induce, problem):
    with pytest.raises(AssertionError, match=f"extractor 'x' .*{problem}"):
        testing.check_extractor(Extractor("x", induce))


@pytest.mark.parametrize(
    ("measure", "of", "problem"),
    [
        (lambda text: text.count("a") / len(text), "value", "on empty text: .*ZeroDivisionError"),
        (lambda text: len(text.encode("ascii")), "value", "on Chinese: .*UnicodeEncodeError"),
        (lambda text: 2 ** len(text), "value", "on huge text"),
        (lambda text: next(calls), "value", "two calls gave different numbers"),
        (lambda one: len(one.nodes[0].classes), "subtree", "without a page: .*IndexError"),
    ],
)
def test_a_faulty_feature_is_caught(measure, of, problem):
    with pytest.raises(AssertionError, match=f"feature 'f' .*{problem}"):
        testing.check_feature(Feature("f", measure, of))


def dropping(context):
    context.sources[0].root.children.pop()
    return []


def renaming(context):
    context.sources[0].root.name = "new"
    return []


@pytest.mark.parametrize(
    ("run", "problem"),
    [
        (dropping, "the instance 'Previous' of the set type .* is lost"),
        (renaming, "it changed a tree and reported nothing"),
        (lambda context: [Change("x", (), (), str(next(calls)))], "two runs differed"),
        (lambda context: [Change("x", (), (), "", {"p": float("nan")})], "NaN in evidence"),
    ],
)
def test_a_faulty_pass_is_caught(run, problem):
    with pytest.raises(AssertionError, match=f"pass 'p' .*{problem}"):
        testing.check_pass(Pass("p", run))
