"""The example distribution, installed beside the built wheel as a stranger's would be."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest

from schemafilter import testing

PROJECT = Path(__file__).parents[2]
EXAMPLE = PROJECT / "examples/schemafilter-microdata"
PAGE = EXAMPLE / "pages/books.html"


def call(*command, cwd=None):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A fresh environment with the two wheels. It borrows only their dependencies from this one."""
    folder = tmp_path_factory.mktemp("fresh")
    venv.create(folder / "venv")
    paths = sysconfig.get_paths("venv", vars=dict.fromkeys(("base", "platbase"), folder / "venv"))
    python = Path(paths["scripts"], Path(sys.executable).name)
    quickly = ["--no-isolation"] if find_spec("hatchling") else []
    for project in PROJECT, EXAMPLE:
        call(sys.executable, "-m", "build", "--wheel", *quickly, "-o", folder, project)
    install = ["install", "--no-deps", "--no-index", "--no-compile", *folder.glob("*.whl")]
    call(sys.executable, "-m", "pip", "--python", python, *install)
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = call(python, "-c", "import schemafilter; print(schemafilter.__file__)", cwd=folder)
    assert where.startswith(paths["purelib"])
    return python


def test_installing_it_changes_the_records(python, tmp_path):
    def extract(*flags):
        command = [python, "-m", "schemafilter", "extract", PAGE, "--visual", "off", *flags]
        return [json.loads(line) for line in call(*command, cwd=tmp_path).splitlines()]

    assert len(extract("--disable-plugin", "microdata", "--passes", "none")) == 5
    records = extract("--extractor", "microdata", "--passes", "sponsored")
    assert [one["name"] for one in records] == ["Walden", "Emma", "Middlemarch", "Moby-Dick"]
    assert records[0] == {
        "_page": str(PAGE),
        "name": "Walden",
        "author": "H. D. Thoreau",
        "isbn": "9780140390445",
        "price": "$4.50",
    }


def test_its_feature_joins_the_classifiers(python, tmp_path):
    (tmp_path / "books.jsonl").write_text('{"isbn": "9780140390445"}\n{"isbn": "9780141439587"}\n')
    call(python, "-m", "schemafilter", "baseline", "books.jsonl", "-o", "b.json", cwd=tmp_path)
    assert '"gtin_check_digit"' in (tmp_path / "b.json").read_text(encoding="utf-8")


def test_it_conforms(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    testing.check_plugin("schemafilter_microdata")
