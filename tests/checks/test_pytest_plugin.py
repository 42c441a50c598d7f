import json
import subprocess
import sys

import pytest

from generated_shop import books, items, page

BOOKS = books(4, seed=5)


@pytest.fixture
def shop(pytester, shop_wrapper):
    folder = pytester.mkdir("shop")
    shop_wrapper.save(folder / "wrapper.json")
    (folder / "1.html").write_text(page(items(BOOKS[:2])))
    (folder / "2.html").write_text(page(items(BOOKS[2:])))
    return folder


@pytest.fixture
def run_pytest(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return lambda *args: pytester.runpytest_inprocess("-p", "schemafilter.pytest_plugin", *args)


def test_the_flag_writes_the_expected_records_and_then_each_field_is_a_test(shop, run_pytest):
    run_pytest("--schemafilter-update").assert_outcomes(passed=1)
    written = [json.loads(line) for line in (shop / "expected.jsonl").read_text().splitlines()]
    assert [one["_page"] for one in written] == ["1.html", "1.html", "2.html", "2.html"]
    assert [one["title"] for one in written] == [one["title"] for one in BOOKS]
    result = run_pytest("-v")
    result.assert_outcomes(passed=5)
    assert "shop/wrapper.json::field[price] PASSED" in result.stdout.str()


def test_a_changed_value_fails_only_its_field(shop, run_pytest):
    run_pytest("--schemafilter-update")
    (shop / "2.html").write_text(page(items([BOOKS[2], {**BOOKS[3], "price": "$1.00"}])))
    result = run_pytest()
    result.assert_outcomes(passed=4, failed=1)
    assert f'2.html, record 2: expected "{BOOKS[3]["price"]}", got "$1.00"' in result.stdout.str()


def test_a_page_that_does_not_fit_fails_and_is_not_written_as_expected(shop, run_pytest):
    run_pytest("--schemafilter-update")
    before = (shop / "expected.jsonl").read_bytes()
    (shop / "2.html").write_text("<form>Please prove that you are human</form>")
    run_pytest("--schemafilter-update").assert_outcomes(failed=1)
    assert (shop / "expected.jsonl").read_bytes() == before
    run_pytest().assert_outcomes(failed=5)


def test_other_projects_files_are_left_alone(pytester, run_pytest):
    pytester.makefile(".json", wrapper='{"gradle": "8"}')
    pytester.makefile(".jsonl", expected="{}")
    run_pytest("--schemafilter-update").assert_outcomes()


def test_loading_the_plugin_imports_nothing_else_of_ours():
    code = (
        "import sys, schemafilter.pytest_plugin;"
        "print(*(one for one in sys.modules if one.startswith(('schemafilter.', 'lxml'))))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert loaded == "schemafilter.pytest_plugin\n"
