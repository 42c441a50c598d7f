"""The examples of a matcher and of a field model are run as they are printed."""

import re
import shlex
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[2] / "docs/plugins"
BLOCK = re.compile(r'^```\w+(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["matcher", "field-model"])
def test_the_example_writes_the_table_shown(page, run, tmp_path):
    files = dict(BLOCK.findall((GUIDE / f"{page}.md").read_text(encoding="utf-8")))
    command, expected = files.pop(""), files.pop("out/table.csv")
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    done = run(*shlex.split(command)[1:])
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/table.csv").read_text(encoding="utf-8-sig") == expected
