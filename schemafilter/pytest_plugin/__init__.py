"""A pytest plugin: a folder of pages, ``wrapper.json`` and ``expected.jsonl`` is a set of tests.

pytest loads this module in every project where schemafilter is installed, so it imports nothing
more until it meets such a folder.
"""

from __future__ import annotations

from pathlib import Path

import pytest

WRAPPER = "wrapper.json"
EXPECTED = "expected.jsonl"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("schemafilter").addoption(
        "--schemafilter-update",
        action="store_true",
        help=f"rewrite each {EXPECTED} with what its {WRAPPER} now extracts",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Other projects have files of this name too.
    if file_path.name != WRAPPER or b'"schemafilter-wrapper/' not in file_path.read_bytes():
        return None
    expected = file_path.with_name(EXPECTED)
    updating = parent.config.getoption("schemafilter_update")
    if not (updating or expected.exists()):
        return None
    from schemafilter.pytest_plugin.collection import Fixture

    return Fixture.from_parent(parent, path=file_path, expected=expected, updating=updating)
