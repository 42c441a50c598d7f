"""The API reference is whole, and the examples in docstrings are true."""

import doctest
import importlib
import runpy
from pathlib import Path

import pytest

from interface import public_objects

REPO = Path(__file__).parent.parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    for root, pattern in ((REPO, "schemafilter/**/*.py"), (REPO / "plugins", "**/*.py"))
    for path in sorted(root.glob(pattern))
    if ">>> " in path.read_text("utf-8")
]


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(REPO / "docs/make_reference.py")


def test_no_public_name_is_missing(generator):
    written = generator["reference"]()
    names = [name.replace(" ", ".").rpartition(".")[2] for name, _ in public_objects()]
    assert [name for name in names if f"### `{name}`\n" not in written] == []


def test_every_public_name_and_method_has_a_docstring(generator):
    objects = [one for _, some in generator["sections"]() for one in some]
    members = [each for one in objects for each in generator["members_of"](one)]
    methods = [one for one in members if one.is_function or "property" in one.labels]
    assert [one.path for one in objects + methods if not one.docstring] == []


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_hold(module):
    outcome = doctest.testmod(
        importlib.import_module(module), optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert outcome.attempted and not outcome.failed
