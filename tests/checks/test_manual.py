"""The commands and the Python example in docs/checking.md."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from generated_shop import REDESIGNED, books, items, page
from schemafilter.cli.main import cli
from schemafilter.tables.write import write_records

MANUAL = (Path(__file__).parents[2] / "docs/checking.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, shop_wrapper):
    monkeypatch.chdir(tmp_path)
    write_records(books(30, seed=1), "monday.jsonl")
    write_records(books(30, seed=2), "tuesday.jsonl")
    write_records([{**one, "price": None} for one in books(30, seed=3)], "today.jsonl")
    shop_wrapper.save("shop.json")
    Path("pages").mkdir()
    Path("pages/1.html").write_text(page(items(books(12, seed=4), REDESIGNED), "<div>{}</div>"))


def test_the_commands_learn_fail_accept_and_repair():
    commands = re.findall(r"^schemafilter (.*)", MANUAL, re.MULTILINE)
    commands += re.findall(r"run: schemafilter (.*)", MANUAL)
    results = [
        CliRunner().invoke(cli, shlex.split(one), catch_exceptions=False) for one in commands
    ]
    assert [result.exit_code for result in results] == [1, 0, 1, 0, 1, 0, 0]


def test_the_python_example_finds_the_lost_price(capsys):
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    assert capsys.readouterr().out == "No record differs.\nprice gone ()\nTrue\n[]\n"
