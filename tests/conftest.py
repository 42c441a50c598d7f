import os
import subprocess
import sys
from pathlib import Path

import pytest

import schemafilter
from generated_shop import books, items, named_like, page


@pytest.fixture(scope="session")
def registry():
    return schemafilter.load_plugins()


@pytest.fixture
def run(tmp_path):
    """Run the real command in a scratch folder. No run may end in a traceback."""

    def run(*args, stdin=None, env=None, cwd=tmp_path):
        done = subprocess.run(
            [sys.executable, "-m", "schemafilter", *map(str, args)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env={**os.environ, "SCHEMAFILTER_DEBUG": "1", **(env or {})},
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def pytest_collection_modifyitems(items):
    """A known miss keeps its right value, and fails the run once it is mended."""
    lines = Path(__file__).with_name("known_misses.txt").read_text("utf-8").splitlines()
    for item in items:
        if item.nodeid.removeprefix("tests/") in lines:
            item.add_marker(pytest.mark.xfail(reason="see tests/known_misses.txt", strict=True))


def pytest_runtest_setup(item):
    if item.get_closest_marker("browser") and not os.environ.get("CI"):
        from schemafilter.browser.boxes import find_chromium

        if find_chromium() is None:
            pytest.skip("no Chromium")


@pytest.fixture(scope="session")
def shop_wrapper(registry):
    pages = [schemafilter.parse_page(page(items(books(12, n))), name=f"{n}.html") for n in (0, 1)]
    wrapper = schemafilter.learn(pages, visual="off", all_fields=True, registry=registry)
    return named_like(books(12)[0], wrapper, pages[0])
