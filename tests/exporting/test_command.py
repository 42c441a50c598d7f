import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import schemafilter
from schemafilter.cli.main import cli

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/export.md").read_text("utf-8")


def test_the_manual_runs(bookshop, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "shop", raising=False)
    bookshop.save("shop.json")
    shutil.copy(ROOT / "fixtures/sites/bookshop/3.html", ".")
    commands = re.findall(r"^schemafilter (.*)", MANUAL, re.MULTILINE)
    assert [CliRunner().invoke(cli, shlex.split(one)).exit_code for one in commands] == [0] * 5
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    del sys.modules["shop"]
    assert capsys.readouterr().out == f"{bookshop.columns}\n"
    for line in re.search(r"```text\n(.*?)```", MANUAL, re.DOTALL)[1].splitlines():
        assert line in Path("shop.py").read_text("utf-8")


def test_the_export_goes_to_stdout_and_its_limits_to_stderr(cards, run, tmp_path):
    cards.save(tmp_path / "shop.json")
    done = run("export", "shop.json", "--to", "xpath")
    limits = json.loads(done.stdout)["not_expressed"]
    assert "addresses stay as written, so they may be relative" in limits
    assert done.stderr.splitlines() == [f"not expressed: {one}" for one in limits]


def test_the_module_does_not_depend_on_the_hash_seed(cards, run, tmp_path):
    cards.save(tmp_path / "shop.json")
    done = run("export", "shop.json", "--to", "parsel", env={"PYTHONHASHSEED": "7"})
    assert done.stdout == schemafilter.export(cards, to="parsel")


def test_the_wrapper_is_not_overwritten_by_its_export(cards, tmp_path):
    cards.save(path := tmp_path / "shop.json")
    with pytest.raises(schemafilter.InputError, match="the export would overwrite this file"):
        schemafilter.export(path, to="xpath", output=path)
    assert schemafilter.Wrapper.load(path).columns == cards.columns


def test_a_misspelt_target_gets_a_suggestion(cards):
    with pytest.raises(schemafilter.InputError, match="Did you mean 'parsel'"):
        schemafilter.export(cards, to="parcel")
