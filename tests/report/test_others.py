"""The reports of clean, sync and check."""

import re
from dataclasses import replace

import schemafilter
from report.views import BOOKSHOP, TREE, Report, staff, within, write_rows, write_sources
from schemafilter import Change, parse_page
from schemafilter.checks.baseline import Baseline
from schemafilter.report.check import report_check
from schemafilter.report.clean import report_clean
from schemafilter.report.sync import report_sync
from two_sites import jobs_page


def test_clean_shows_both_trees_and_the_evidence(tmp_path, registry):
    report_clean(schemafilter.clean(TREE, visual="off", registry=registry), tmp_path / "r.html")
    seen = Report(tmp_path / "r.html")
    trees = [
        [row[:2] for row in seen.rows(within(side) + within("changed"))]
        for side in ("before", "after")
    ]
    assert trees == [
        [["t2", "set × 8"], ["t3", "tuple × 2"]],
        [["t2", "set × 8"], ["t4", "tuple × 2"]],
    ]
    assert seen.texts("//article/h3") == [
        "split t2 → t2, t4 set-filtration",
        "merge t2, t3 → t2 set-filtration",
    ]
    assert seen.texts("//article[1]/h4") == ["t2 6 instances", "t4 2 instances"]
    assert seen.texts("//article[1]/ul[2]") == ["Join our book club and get free delivery!"]


def test_clean_draws_whatever_evidence_a_plugin_gives(tmp_path, registry):
    cleaning = schemafilter.clean(TREE, passes=[], registry=registry)
    report_clean(cleaning, tmp_path / "r.html")
    assert Report(tmp_path / "r.html").texts("//h1") == ["Nothing to change"]
    evidence = {"groups": 2, "seen": {"words": ["Ad", "Promo"]}}
    change = Change("drop", ("t3",), (), "an advert", evidence)
    report_clean(replace(cleaning, changes=[change]), tmp_path / "r.html")
    assert Report(tmp_path / "r.html").rows("//article/dl") == [
        ["groups", "2", "seen", "words Ad, Promo"]
    ]


def test_sync_shows_the_grid_and_the_boundary_that_moved(tmp_path, registry):
    report_sync(schemafilter.sync(write_sources(tmp_path), registry=registry), tmp_path / "r.html")
    seen = Report(tmp_path / "r.html")
    sureness = seen.texts("//small[@class='sure']")
    assert len(sureness) == 6
    assert all(re.fullmatch(r"9\d% sure: \w.+", one) for one in sureness)
    assert [
        [re.sub(r" ?9\d% sure: .+", "", cell) for cell in row] for row in seen.rows("//tr")
    ] == [
        ["", "name", "pay"],
        ["north 20 rows", "name 100% Farid Brandt", "pay 100% $10.50"],
        ["south 20 rows", "name 100% Ann Lund", "pay 100% $30.50"],
        ["west 20 rows", "who ✂ 100% Chloe Dubois", "who.2 ✂ 100% $50.50"],
    ]
    assert seen.rows(within("pieces")) == [
        ["Chloe Dubois - $50.50"],
        ["Chloe Dubois name", "$50.50 pay"],
    ]


def test_sync_without_passes_shows_what_each_source_lacks(tmp_path, registry):
    synced = schemafilter.sync(write_sources(tmp_path)[1:], passes=[], registry=registry)
    report_sync(synced, tmp_path / "r.html")
    assert Report(tmp_path / "r.html").rows("//tbody/tr") == [
        ["south 20 rows", "100% Ann Lund", "100% $30.50", ""],
        ["west 20 rows", "", "", "100% Chloe Dubois - $50.50"],
    ]


def test_check_puts_the_failed_field_first_with_expected_against_seen(tmp_path, registry):
    today = write_rows(tmp_path / "today.jsonl", [{**row, "pay": None} for row in staff(30)])
    verdict = schemafilter.check([today], baseline=Baseline.learn([staff(30)], registry))
    report_check(verdict, tmp_path / "r.html")
    seen = Report(tmp_path / "r.html")
    assert seen.texts("//h1") == ["Failed with 1 fault: 30 records, 2 fields."]
    (state, field, expected, found), second = seen.rows("//table/tr")
    assert (state, field, found) == ("failed", "pay", "0% is empty in all 30 records gone")
    assert expected.startswith('100% a value in 100%, like "$')
    assert second[:2] == ["passed", "name"]


def test_check_names_a_page_that_does_not_fit(tmp_path, bookshop, registry):
    pages = [parse_page(jobs_page(1), name="jobs.html"), *sorted(BOOKSHOP.glob("*.html"))]
    verdict = schemafilter.check(pages, wrapper=bookshop, registry=registry)
    report_check(verdict, tmp_path / "r.html")
    misfit = Report(tmp_path / "r.html").rows("//table/tr")[0]
    assert misfit[:3] == ["failed", "jobs.html", "the template that the wrapper learned"]
