"""The rules that hold the project together."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import schemafilter

REPO = Path(__file__).parent.parent
PROJECT = tomllib.loads((REPO / "pyproject.toml").read_text("utf-8"))


def imports_in(folder):
    sources = (path.read_text("utf-8") for path in (REPO / folder).rglob("*.py"))
    return {
        name for text in sources for name in re.findall(r"^\s*(?:from|import) ([\w.]+)", text, re.M)
    }


def test_every_public_name_exists():
    assert [name for name in schemafilter.__all__ if not hasattr(schemafilter, name)] == []


def test_plugins_import_only_the_public_api():
    assert {name for name in imports_in("plugins") if name.startswith("schemafilter.")} == set()


def test_every_plugin_is_packaged_and_registered():
    folders = {path.parent.name for path in REPO.glob("plugins/*/__init__.py")}
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {f"plugins/{name}" for name in folders} == set(packages) - {"schemafilter"}
    assert set(PROJECT["project"]["entry-points"]["schemafilter"].values()) == folders


def modules_after(code):
    script = f"import sys, schemafilter\n{code}\nprint(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=REPO, capture_output=True, text=True, check=True
    )
    return {name.partition(".")[0] for name in done.stdout.split()}


def test_applying_a_wrapper_loads_no_plugin_and_nothing_heavy():
    loaded = modules_after(
        "schemafilter.Wrapper.load('fixtures/formats/wrapper-1.json')"
        ".extract('fixtures/sites/bookshop/3.html')"
    )
    assert "lxml" in loaded
    assert loaded & {"playwright", "numpy", "scipy", "pluggy", "schemafilter_fivatech"} == set()


def test_learning_without_boxes_loads_nothing_heavier_than_numpy():
    loaded = modules_after("schemafilter.learn('fixtures/sites/bookshop', visual='off')")
    assert "schemafilter_fivatech" in loaded
    assert loaded & {"playwright", "scipy", "sklearn"} == set()
