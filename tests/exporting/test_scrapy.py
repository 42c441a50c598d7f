"""The extension, and the example spider on a server of the test's own."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import make_dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.statscollectors import MemoryStatsCollector

import schemafilter
from loopback import Server
from schemafilter.cli.main import cli
from schemafilter.scrapy import CheckItems

ROOT = Path(__file__).parents[2]
PAGES = [(ROOT / f"fixtures/sites/bookshop/{n}.html").read_text("utf-8") for n in (1, 2, 3)]
MANUAL = (ROOT / "docs/crawling.md").read_text("utf-8").partition("### Checking")[2]
*PREPARE, CRAWL = re.findall(r"^(?:schemafilter|scrapy) (.*)", MANUAL, re.MULTILINE)
NO_CONSOLES = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"]


def arguments(command, server):
    words = shlex.split(command.replace("$URL", server.url("/classics?page=1")))
    return [str(ROOT / one) if one.startswith(("fixtures/", "examples/")) else one for one in words]


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory, server):
    """Where the manual's first commands have left a wrapper, good records and a baseline."""
    folder = tmp_path_factory.mktemp("crawl")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert [CliRunner().invoke(cli, arguments(one, server)).exit_code for one in PREPARE] == [
            0,
            0,
            0,
        ]
    return folder


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def crawl(folder, server, pages):
    for number, page in enumerate(pages, 1):
        server.serve(f"/classics?page={number}", page)
    done = subprocess.run(
        [sys.executable, "-m", "scrapy", *arguments(CRAWL, server), *NO_CONSOLES],
        cwd=folder,
        env={**os.environ, "no_proxy": "*"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=True,
    )
    return done.stderr, lines_of(folder / "books.jsonl")


def test_the_example_spider_reads_every_page_once_and_passes(folder, server):
    log, books = crawl(folder, server, PAGES)
    titles = sorted(one["title"] for one in lines_of(folder / "good.jsonl"))
    assert sorted(one["title"] for one in books) == titles
    assert "'schemafilter/passed': True" in log, log
    assert f"[schemafilter] INFO: Passed: {len(titles)} records" in log


def test_a_page_that_no_longer_fits_fails_the_crawl(folder, server):
    log, _ = crawl(
        folder, server, [*PAGES[:2], "<h1>We have moved</h1>" + "<p>Come and see us.</p>" * 9]
    )
    assert "'schemafilter/failures/misfit': 1" in log
    assert "'schemafilter/passed': False" in log
    assert "[schemafilter] ERROR: 1 page did not fit the wrapper" in log


def stats_after(folder, items, **settings):
    crawler = Crawler(Spider, {"SCHEMAFILTER_BASELINE": folder / "baseline.json", **settings})
    crawler.stats = MemoryStatsCollector(crawler)
    extension = CheckItems.from_crawler(crawler)
    for item in items:
        crawler.signals.send_catch_log(signals.item_scraped, item=item)
    crawler.signals.send_catch_log(signals.spider_closed, reason="finished")
    assert extension.verdict is not None
    return crawler.stats.get_stats()


def test_a_lost_field_is_in_the_stats_the_log_and_the_junit_file(folder, tmp_path, caplog):
    books = [one | {"price": None} for one in lines_of(folder / "good.jsonl")]
    Book = make_dataclass("Book", list(books[0]))
    junit = tmp_path / "check.xml"
    assert stats_after(folder, [Book(**one) for one in books], SCHEMAFILTER_JUNIT=junit) == {
        "schemafilter/passed": False,
        "schemafilter/records": len(books),
        "schemafilter/failures": 1,
        "schemafilter/notes": 0,
        "schemafilter/failures/gone/price": 1,
    }
    assert caplog.messages[0].startswith("price: is empty in all")
    assert '<failure type="gone"' in junit.read_text("utf-8")


@pytest.mark.parametrize("allowed", [False, True])
def test_a_crawl_without_items_fails_unless_that_is_allowed(folder, allowed):
    stats = stats_after(folder, [], SCHEMAFILTER_ALLOW_EMPTY=allowed)
    assert stats["schemafilter/passed"] is allowed


def test_without_a_baseline_it_is_off_and_with_a_missing_one_it_stops(tmp_path):
    with pytest.raises(NotConfigured, match="SCHEMAFILTER_BASELINE"):
        CheckItems.from_crawler(Crawler(Spider))
    with pytest.raises(schemafilter.InputError, match="cannot read it"):
        stats_after(tmp_path, [])
