"""The commands and examples in docs/cleaning.md."""

import re
import shlex
import shutil

import pytest
from click.testing import CliRunner

from schemafilter.cli.main import cli
from trees import SAMPLE

DOCS = SAMPLE.parents[2] / "docs"


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE.parent, tmp_path / "fixtures" / "formats")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


def test_the_commands_run_and_print_what_is_shown():
    manual = (DOCS / "cleaning.md").read_text("utf-8")
    for command in re.findall(r"^schemafilter (.*)", manual, re.MULTILINE):
        result = CliRunner().invoke(cli, shlex.split(command), catch_exceptions=False)
        assert result.exit_code == 0
        if command.startswith("clean"):
            assert result.stdout in manual


def test_the_python_examples_hold():
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "cleaning.md").read_text("utf-8"), re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert len(names["found"]) == 4
