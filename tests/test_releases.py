"""A program that was written against a release keeps working, or is told what to change."""

import json
import re
import shutil
from pathlib import Path

import pytest

import schemafilter
from interface import describe

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(params=sorted(FIXTURES.glob("releases/*.json")), ids=lambda path: path.stem)
def then(request):
    return json.loads(request.param.read_text("utf-8"))


@pytest.fixture(scope="module")
def now():
    return describe()


def still_takes(old, new):
    """Whether every call that fitted the old parameters fits the new ones."""
    old, new = old.split(), (new or "").split()
    by_place = [[one.rstrip("=") for one in some if one[0] != "*"] for some in (old, new)]
    known = {one.strip("*=") for one in old}
    optional = {one.strip("*=") for one in old if one.endswith("=")}
    required = {one.strip("*") for one in new if one[-1] != "=" and one[:2] not in ("..", "**")}
    return (
        by_place[1][: len(by_place[0])] == by_place[0]
        and known <= {one.strip("*=") for one in new}
        and required <= known - optional
    )


@pytest.mark.parametrize("new", ["b= a", "a *b= *c=", "a b *c=", "a b=", "a b= *c= *d"])
def test_a_changed_signature_would_be_noticed(new):
    assert still_takes("a b= *c=", "a b= x= *c= *y=")
    assert not still_takes("a b= *c=", new)


def names_in(markdown):
    """The dotted names in a text's code, and their parts."""
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", markdown, re.DOTALL))
    return {*re.findall(r"\w+(?:\.\w+)+", code), *re.findall(r"\w+", code)}


def test_whatever_is_gone_or_takes_other_arguments_has_an_upgrade_step(then, now):
    changelog = (FIXTURES.parent / "CHANGELOG.md").read_text("utf-8")
    steps = names_in(" ".join(re.findall(r"### What you must change([^#]*)", changelog)))
    broken = {
        name
        for name, old in then["names"].items()
        if name not in now["names"]
        or (old is not None and not still_takes(old, now["names"][name]))
    }
    # The step for a class that is gone covers its members.
    gone = then["names"].keys() - now["names"].keys()
    own = (name for name in broken if name.rpartition(".")[0] not in gone)
    short = {re.sub(r"^(?:schemafilter\.(?:testing\.)?|hook )", "", name) for name in own}
    assert sorted(short - steps) == []


def test_every_public_name_has_a_use_in_a_guide():
    pages = (FIXTURES.parent / "docs").rglob("*.md")
    others = ("reference.md", "architecture.md", "benchmarks.md")
    guides = " ".join(page.read_text("utf-8") for page in pages if page.name not in others)
    assert sorted(set(schemafilter.__all__) - names_in(guides)) == []


def test_every_command_has_all_its_flags(then, now):
    gone = [
        f"{command} {flag}"
        for command, flags in then["commands"].items()
        for flag in flags.split()
        if flag not in now["commands"].get(command, "").split()
    ]
    assert gone == []


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("extract shop -w shop.json", 0),
        ("extract shop missing.html -w shop.json", 1),
        ("extract other.html -w shop.json", 1),
        ("extract missing.html -w shop.json", 2),
        ("extract shop --no-such-flag", 2),
        ("learn shop -o new.json --visual off --extractor fivatech", 0),
        ("learn shop missing.html -o new.json --visual off", 1),
        ("check shop -w shop.json", 0),
        ("check other.html -w shop.json", 1),
        ("check shop -w missing.json", 2),
    ],
)
def test_the_exit_codes_keep_their_meanings(run, tmp_path, command, code):
    shutil.copytree(FIXTURES / "sites/bookshop", tmp_path / "shop")
    shutil.copy(FIXTURES / "formats/wrapper-1.json", tmp_path / "shop.json")
    (tmp_path / "other.html").write_text("<h1>Weather</h1>" + "<p>Rain is on its way.</p>" * 30)
    assert run(*command.split()).returncode == code
