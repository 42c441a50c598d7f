import json
import shutil
from pathlib import Path

import pytest

import schemafilter

FIXTURES = Path(__file__).parents[2] / "fixtures"
PAGE = FIXTURES / "sites/bookshop/1.html"


@pytest.fixture
def settings(tmp_path):
    shutil.copy(FIXTURES / "formats/wrapper-1.json", tmp_path / "shop.json")
    return (tmp_path / "pyproject.toml").write_text


def test_clean_does_not_overwrite_the_wrapper_that_other_commands_read(run, settings, tmp_path):
    settings('[tool.schemafilter]\nvisual = "off"\nwrapper = "shop.json"')
    before = (tmp_path / "shop.json").read_bytes()
    assert run("clean", FIXTURES / "formats/tree-1.json", "-o", "tree.json").returncode == 0
    assert (tmp_path / "shop.json").read_bytes() == before


def test_a_known_extension_wins_over_the_format_in_the_settings(run, settings, tmp_path):
    settings('[tool.schemafilter.extract]\nformat = "csv"\nwrapper = "shop.json"')
    for name in ("books.json", "books.dat"):
        assert run("extract", PAGE, "-o", name).returncode == 0
    assert len(json.loads((tmp_path / "books.json").read_text("utf-8"))) == 4
    assert (tmp_path / "books.dat").read_text("utf-8").startswith("_page,title,")


def test_a_typed_baseline_wins_over_the_wrapper_in_the_settings(run, settings, tmp_path):
    settings('[tool.schemafilter]\nwrapper = "shop.json"')
    records = FIXTURES / "sync/alder.jsonl"
    schemafilter.baseline(records, tmp_path / "base.json")
    assert run("check", records, "--baseline", "base.json").returncode == 0


def test_a_wrong_value_is_blamed_on_the_settings(run, settings, tmp_path):
    settings('[tool.schemafilter]\nformat = "csv"')
    done = run("check", PAGE, "-w", "shop.json")
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: {tmp_path / 'pyproject.toml'}: format: 'csv' is not one")


def test_a_misspelt_table_gets_the_nearest_command(run, settings):
    settings('[tool.schemafilter.extrct]\nformat = "csv"')
    assert "Did you mean 'extract'?" in run("extract", PAGE).stderr
