"""Each page of the author's guide is run as it is printed."""

import doctest
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[2] / "docs/plugins"
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        "index",
        "extractor",
        "feature",
        "pass",
        "kind",
        "check",
        "reader",
        "lift",
        "vocabulary",
        "../fields",
    ],
)
def test_the_examples_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    tests_run = 0
    for language, title, text in BLOCK.findall((GUIDE / f"{page}.md").read_text(encoding="utf-8")):
        if title:
            Path(title).parent.mkdir(exist_ok=True)
            Path(title).write_text(text, encoding="utf-8")
        if title.endswith(".py"):
            for name, function in runpy.run_path(title).items():
                if name.startswith("test_"):
                    function()
                    tests_run += 1
        if language == "console":
            command, _, expected = text.partition("\n")
            done = run(*shlex.split(command.removeprefix("$ schemafilter ")))
            assert done.returncode == 0, done.stderr
            tests_run += 1
            printed = done.stdout.removeprefix("\ufeff")
            assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), (
                printed
            )
    assert tests_run
