import io
import json
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from schemafilter import (
    Change,
    Columns,
    Extractor,
    Feature,
    FieldModel,
    InputError,
    Instance,
    Kind,
    Matcher,
    OutputFormat,
    Pass,
    PluginError,
    SchemaType,
    hookimpl,
    load_plugins,
    testing,
)
from schemafilter.plugin.hooks import PARTS
from schemafilter.plugin.running import inducer, run_passes
from schemafilter.plugin.sync_parts import SourceField, Spans
from schemafilter.testing import at
from trees import BOOKS, books

LIST = "<ul><li><b>Walden</b> $4</li><li><b>Emma</b> $7</li></ul>"


def registry_with(part):
    [kind] = [kind for kind, base in PARTS.items() if isinstance(part, base)]
    hooks = {f"register_{kind}": hookimpl(lambda: [part])}
    return load_plugins([SimpleNamespace(__name__="mine", **hooks)])


def basic(*instances):
    return SchemaType(Kind.BASIC, list(instances))


def first(sample):
    return sample.nodes[0].children[0]


@pytest.mark.parametrize(
    ("induce", "problem"),
    [
        (lambda s: s[9], "raised IndexError: list index out of range"),
        (lambda s: None, "None stands where a list of SchemaType belongs"),
        (lambda s: ["title"], "'title' stands where a SchemaType belongs"),
        (lambda s: [basic()] * 2, "is in the tree twice"),
        (lambda s: [SchemaType("list")], "has the kind 'list'"),
        (lambda s: [SchemaType(Kind.BASIC, [], [basic()])], "a new basic type has children"),
        (lambda s: [basic("Walden")], "holds 'Walden', which is not an Instance"),
        (lambda s: [basic(Instance(text="x"))], "is no instance of the enclosing type"),
        (lambda s: [basic(s[0].child(first(s[0]).element))], "which is not a Node"),
        (lambda s: [basic(s[0].child(first(s[1])))], "lies outside its parent"),
        (lambda s: [basic(s[0].child(*s[0].nodes, first(s[0])))], "not siblings"),
        (lambda s: [basic(s[0].child(attribute="href"))], "does not cover exactly one element"),
    ],
)
def test_an_invalid_tree_is_refused_and_the_parent_is_left_as_it_was(induce, problem):
    records = SchemaType(Kind.SET, testing.samples(LIST, ".//li"))
    with pytest.raises(PluginError) as caught:
        inducer(registry_with(Extractor("x", induce)), "x")(records)
    assert str(caught.value).startswith("plugin 'mine', hook register_extractors: extractor 'x' ")
    assert problem in str(caught.value)
    assert (records.values, records.children) == (["Walden $4", "Emma $7"], [])


@pytest.mark.parametrize("result", [float("nan"), float("inf"), "3", 10**400, [1]])
def test_a_feature_must_give_a_finite_number(result):
    feature = registry_with(Feature("f", lambda text: result)).features["f"]
    with pytest.raises(PluginError, match=r"'mine', hook register_features: feature 'f' returned"):
        feature.measure("text")


def test_a_failure_gives_the_plugins_own_line():
    def measure(text):
        return 1 / len(text)

    feature = registry_with(Feature("f", measure)).features["f"]
    assert feature.measure("ab") == 0.5
    with pytest.raises(PluginError) as caught:
        feature.measure("")
    line = measure.__code__.co_firstlineno + 1
    assert str(caught.value).endswith(f"division by zero ({__file__}, line {line})")


def run_pass(change, *, scope="source", induced=False, references=()):
    """Run ``change(context, the list's type)`` as a pass."""
    site = testing.source(LIST, at("set", ".//li", at("basic", "b"), at("basic", "text()")))
    site.root.induced = induced
    one = Pass("p", lambda context: change(context, site.root.children[0]), scope=scope)
    context = testing.context(site, registry=registry_with(one), references=list(references))
    return site, run_passes(context, ["p"], scope)


def quietly(change):
    return lambda context, items: [change(context, items)][:0]


@pytest.mark.parametrize("induced", [False, True])
@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda c, items: items.children.pop(), "the instance '$4' of the basic type 't4' is lost"),
        (lambda c, items: items.children[0].instances.pop(), "the instance 'Emma' of"),
        (lambda c, items: items.instances.pop(), "is no instance of the enclosing type"),
        (lambda c, items: items.children.append(items), "is in the tree twice"),
        (lambda c, items: setattr(items, "id", "t1"), "two types have the id 't1'"),
        (lambda c, items: c.sources.clear(), "added, removed or reordered sources"),
    ],
)
def test_a_pass_may_not_lose_or_tangle_anything(change, problem, induced):
    with pytest.raises(PluginError) as caught:
        run_pass(quietly(change), induced=induced)
    assert str(caught.value).startswith("plugin 'mine', hook register_passes: pass 'p' ")
    assert problem in str(caught.value)


def test_a_pass_may_split_an_induced_type_and_induce_the_parts_again():
    def split(context, items):
        parts = [SchemaType(Kind.TUPLE, [instance]) for instance in items.instances]
        for part in parts:
            context.induce(part)
        context.sources[0].root.children = parts
        yield Change("split", (items.id,), (), "one each")

    site, [change] = run_pass(split, induced=True)
    assert [one.values for one in site.root.children] == [["Walden $4"], ["Emma $7"]]
    assert all(one.id and one.children for one in site.root.children)
    assert (change.by, change.source) == ("p", "site")


def test_a_pass_may_not_induce_away_what_a_tree_file_gave():
    def flatten(context, items):
        items.children = [basic(*(item.child(*item.nodes) for item in items.instances))]
        return []

    site, _ = run_pass(flatten, induced=True)
    assert testing.outline(site.root.children) == [{"set": [["Walden $4", "Emma $7"]]}]
    with pytest.raises(PluginError, match="is lost"):
        run_pass(flatten, induced=False)


def test_a_pass_over_all_sources_may_change_fields_if_a_step_repeats_it():
    def drop(context, items, steps):
        items.children.pop()
        context.sources[0].steps += steps
        return []

    site, _ = run_pass(partial(drop, steps=[Columns({"title": "title"})]), scope="all")
    assert testing.outline(site.root.children) == [{"set": [["Walden", "Emma"]]}]
    with pytest.raises(PluginError, match="changed the fields of site without adding a step"):
        run_pass(partial(drop, steps=[]), scope="all")
    with pytest.raises(PluginError, match="added 'drop' to the steps of site"):
        run_pass(partial(drop, steps=["drop"]), scope="all")


def test_a_pass_may_not_change_a_reference():
    reference = testing.source(LIST, at("set", ".//li"))
    change = quietly(lambda c, items: c.references[0].root.children.clear())
    with pytest.raises(PluginError, match="changed a reference"):
        run_pass(change, scope="all", references=[reference])


@pytest.mark.parametrize(
    ("result", "problem"),
    [
        (None, "returned None, not a list of Change"),
        ([Change("split", "t2", (), "why")], "not a tuple of ids"),
        ([Change("split", (), (), "why", {"seen": {1}})], "not JSON data"),
    ],
)
def test_changes_must_be_fit_to_write(result, problem):
    with pytest.raises(PluginError, match=problem):
        run_pass(lambda context, items: result)


def test_an_error_meant_for_the_user_passes_through():
    def refuse(context, items):
        raise InputError("rules.toml: no such column")

    with pytest.raises(InputError, match=r"^rules\.toml: no such column$"):
        run_pass(refuse)


@pytest.mark.parametrize(
    ("match", "problem"),
    [(lambda f: [f, f], "the field 'title' of a twice"), (lambda f: [["title"]], "not one of")],
)
def test_a_matcher_must_group_the_fields_that_it_got(match, problem):
    matcher = registry_with(Matcher("m", match)).matchers["m"]
    with pytest.raises(PluginError, match=f"hook register_matchers: matcher 'm' .*{problem}"):
        matcher.match([SourceField("a", "title", ["Walden"])])


@pytest.mark.parametrize("scores", [[0.0], [0.0, float("nan")]])
def test_a_field_model_must_score_every_span(scores):
    learner = SimpleNamespace(fit=lambda examples, region: lambda spans: scores)
    model = registry_with(FieldModel("m", lambda corpus: learner)).field_models["m"]
    spans = Spans(np.array([0, 1]), np.array([1, 2]))
    with pytest.raises(PluginError, match="field model 'm' did not return one log-probability"):
        model.learner(None).fit([spans], range(2))(spans)


def test_a_failing_output_format_is_named():
    output = registry_with(OutputFormat("o", lambda records, stream: records["x"])).formats["o"]
    with pytest.raises(PluginError, match="hook register_formats: format 'o' raised TypeError"):
        output.write([], None)


def test_what_a_plugin_prints_stays_out_of_the_records(run, tmp_path):
    (tmp_path / "list.html").write_text(f"<ul>{books(0, 4)}</ul>", encoding="utf-8")
    (tmp_path / "noisy.py").write_text(
        "from schemafilter import Feature, Pass, hookimpl\n"
        "print('imported')\n"
        "register_features = hookimpl(lambda: [Feature('f', lambda text: print('measured'))])\n"
        "register_passes = hookimpl(lambda: [Pass('p', lambda context: print('ran') or [])])\n"
    )
    done = run("extract", "list.html", "--plugin", "noisy.py", "--visual", "off")
    assert [json.loads(line)["price"] for line in done.stdout.splitlines()] == [
        price for *_, price in BOOKS[:4]
    ]
    assert {"imported", "measured", "ran"} <= set(done.stderr.split())


def test_a_format_may_close_its_stream():
    def write(records, stream):
        with io.TextIOWrapper(stream, "utf-8") as text:
            text.writelines(record["title"] for record in records)

    stream = io.BytesIO()
    registry_with(OutputFormat("o", write)).formats["o"].write([{"title": "Émile"}], stream)
    assert stream.getvalue() == "Émile".encode()
