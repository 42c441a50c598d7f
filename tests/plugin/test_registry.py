import json
import sys
from types import ModuleType

import pytest

from schemafilter import (
    Extractor,
    Feature,
    InputError,
    Pass,
    PluginError,
    hookimpl,
    load_plugins,
)

SHOUT = """
from schemafilter import Feature, hookimpl

@hookimpl
def register_features(options):
    mark = options.get("mark", "!")
    return [Feature("shouting", lambda text: text.count(mark))]
"""


def plugin(name, **hooks):
    module = ModuleType(name)
    for kind, parts in hooks.items():
        setattr(module, f"register_{kind}", hookimpl(lambda parts=parts: parts))
    return module


def step(name, **order):
    return Pass(name, lambda context: [], **order)


def order_of(*plugins, **keywords):
    registry = load_plugins(plugins, **keywords)
    own = {one.__name__ for one in plugins}
    return [name for name in registry.passes if registry.owners["passes"][name] in own]


def refusal(*plugins, **keywords):
    with pytest.raises(PluginError) as caught:
        load_plugins(plugins, **keywords)
    return str(caught.value)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a distribution with an entry point on the path."""

    def install(name, code):
        (tmp_path / f"{name}_module.py").write_text(code)
        info = tmp_path / f"{name}-1.2.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text(f"[schemafilter]\n{name} = {name}_module\n")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, f"{name}_module", raising=False)

    return install


def test_passes_run_in_declared_order_with_ties_by_name_however_they_are_loaded():
    one = plugin("one", passes=[step("d"), step("a", after=("c",)), step("_all", scope="all")])
    two = plugin("two", passes=[step("e", before=("d",)), step("c"), step("b")])
    assert order_of(one, two) == order_of(two, one) == ["b", "c", "a", "e", "d", "_all"]


def test_a_cycle_names_its_passes_and_their_plugins():
    one = plugin("one", passes=[step("a", after=("b",))])
    two = plugin("two", passes=[step("b", after=("a",))])
    assert refusal(one, two) == (
        "hook register_passes: the order is a cycle: "
        "'a' (plugin 'one') before 'b' (plugin 'two') before 'a' (plugin 'one')"
    )


def test_a_constraint_on_an_unknown_pass_suggests_the_nearest():
    message = refusal(plugin("one", passes=[step("tidy"), step("a", before=("tidi",))]))
    assert message.startswith("plugin 'one', hook register_passes: pass 'a' is ordered against")
    assert "Did you mean 'tidy'?" in message


def test_a_constraint_on_a_disabled_plugins_pass_is_no_error():
    one = plugin("one", passes=[step("a", after=("b",))])
    two = plugin("two", passes=[step("b")])
    assert order_of(one, two, disabled=["two"]) == ["a"]


def test_a_pass_over_all_sources_cannot_come_before_a_pass_over_one():
    passes = [step("a", scope="all", before=("b",)), step("b")]
    assert "pass 'a' puts 'a' before 'b'" in refusal(plugin("one", passes=passes))


def test_a_duplicate_name_names_both_plugins():
    parts = [Extractor("same", list)]
    assert refusal(plugin("one", extractors=parts), plugin("two", extractors=parts)).startswith(
        "plugin 'two', hook register_extractors: extractor 'same' "
        "is already offered by plugin 'one'"
    )


@pytest.mark.parametrize(
    ("hooks", "problem"),
    [
        ({"feature": []}, "there is no hook 'register_feature'. Did you mean 'register_features'?"),
        ({"features": None}, "hook register_features: returned None, not a list of Feature"),
        ({"features": ["length"]}, "returned 'length' among its Feature objects"),
        ({"features": [Feature("f", 3)]}, "has measure=3, which is not a function"),
        ({"features": [Feature("f", len, spread=0)]}, "needs a spread above zero"),
        ({"features": [Feature("f", len, of="text")]}, "use 'value' or 'subtree'"),
        ({"passes": [step("a,b")]}, "needs a name without blanks or commas"),
        ({"passes": [step("none")]}, "cannot be called 'none'"),
        ({"passes": [step("a", after="b")]}, "has after='b', which is not a tuple of strings"),
        ({}, "has no function with the decorator"),
    ],
)
def test_a_wrong_declaration_names_the_plugin(hooks, problem):
    message = refusal(plugin("mine", **hooks))
    assert message.startswith("plugin 'mine'")
    assert problem in message


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        (SHOUT.replace("@hookimpl", ""), "hook register_features: it lacks the decorator"),
        (SHOUT.replace("(options)", "(settings)"), "A hook takes only 'options'"),
        (SHOUT.replace(".get(", ".got("), "hook register_features: raised AttributeError"),
        ("def broken(:", "SyntaxError"),
        ("\nimport absent_library", "No module named 'absent_library' (FILE, line 2)"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_broken_file_is_named(tmp_path, code, problem):
    file = tmp_path / "mine.py"
    file.write_text(code)
    message = refusal(file)
    assert "'mine'" in message
    assert problem.replace("FILE", str(file)) in message


def test_a_file_a_package_and_a_module_all_load(tmp_path, monkeypatch):
    (tmp_path / "lib/package").mkdir(parents=True)
    (tmp_path / "json.py").write_text(SHOUT)
    (tmp_path / "lib/package/__init__.py").write_text("from .inner import register_features")
    (tmp_path / "lib/package/inner.py").write_text(SHOUT)
    (tmp_path / "lib/shout_module.py").write_text(SHOUT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "lib")
    for given, name in ("json.py", "json"), ("lib/package", "package"), ("shout_module",) * 2:
        assert load_plugins([given, given]).owners["features"]["shouting"] == name
    assert sys.modules["json"] is json


def test_a_package_off_the_path_can_import_itself_by_name(tmp_path):
    package = tmp_path / "far_package"
    package.mkdir()
    (package / "__init__.py").write_text("from far_package.inner import register_features")
    (package / "inner.py").write_text(SHOUT)
    for _ in range(2):
        assert load_plugins([package]).features["shouting"].plugin == "far_package"


def test_a_missing_file_is_named():
    assert refusal("absent.py") == "plugin 'absent.py': there is no such Python file or package"


def test_each_plugin_gets_its_own_options(install, caplog):
    install("shout", SHOUT)
    options = {"shout": {"mark": "?"}, "classic": {"mark": "!"}, "absent": {"a": 1}}
    assert load_plugins(options=options).features["shouting"].measure("a??!") == 2
    assert caplog.messages == [
        "the options for plugin 'absent' are ignored: no such plugin is loaded",
        "the options for plugin 'classic' are ignored: it takes none",
    ]


def test_naming_an_installed_plugin_loads_it_once(install):
    install("shout", SHOUT)
    for given in "shout", "shout_module":
        assert load_plugins([given]).owners["features"]["shouting"] == "shout"


def test_a_broken_installed_plugin_can_be_disabled(install):
    install("broken", "1 / 0")
    message = refusal()
    assert "plugin 'broken' cannot be imported from broken_module (broken 1.2)" in message
    assert message.endswith("To go on without it: --disable-plugin broken")
    assert [one.name for one in load_plugins(disabled=["broken"]).disabled] == ["broken"]


def test_disabling_a_misspelt_plugin_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'classic'"):
        load_plugins(disabled=["clasic"])


def test_asking_for_a_disabled_plugins_part_says_what_is_disabled():
    with pytest.raises(InputError, match=r"no extractor 'lines'.*Disabled plugins: classic"):
        load_plugins(disabled=["classic"]).extractor("lines")


def test_the_command_shows_what_is_loaded_from_where_and_the_order(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from schemafilter import Pass, hookimpl\n"
        "@hookimpl\n"
        "def register_passes():\n"
        "    return [Pass('_a', list, after=('_b',)), Pass('_b', list)]\n"
    )
    flags = ["plugins", "--plugin", "mine.py", "--disable-plugin", "classic"]
    text = run(*flags).stdout
    assert f"mine: {tmp_path / 'mine.py'}\n  passes: _b, _a\n" in text
    assert "  1. _b (plugin mine, on each source)\n  2. _a (plugin mine, on each source)" in text
    listing = {one["name"]: one for one in json.loads(run(*flags, "--json").stdout)["plugins"]}
    assert listing["fivatech"]["extractors"] == ["fivatech"]
    assert listing["classic"]["from"] == "schemafilter_classic"
    assert (listing["classic"]["enabled"], listing["classic"]["extractors"]) == (False, [])
