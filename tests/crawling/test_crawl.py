"""Crawls of sites that need no browser."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

import schemafilter
from lamp_site import cells, document, item, items, lamp, list_page, next_link, serve_shop, table
from schemafilter.cli.main import cli

ROOT = Path(__file__).parents[2]
EVERYTHING = tuple(lamp(0))


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setenv("SCHEMAFILTER_CHROMIUM", "/no/browser")


def about_the_crawl(doubts):
    return [doubt for doubt in doubts if doubt.message.startswith("that ")]


def numbers_only(page, pages):
    links = (
        f"<b>{n}</b>" if n == page else f'<a href="/list?page={n}">{n}</a>'
        for n in range(1, pages + 1)
    )
    return f"<p>{' '.join(links)}</p><script>fetch('/beacon')</script>"


def test_the_manuals_first_command_gives_the_fixture_sites_table(tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT / "fixtures/crawl")
    command = re.search(r"^schemafilter (crawl .*)", (ROOT / "docs/crawling.md").read_text(), re.M)
    monkeypatch.chdir(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        here = f"127.0.0.1:{site.server_port}"
        words = shlex.split(command[1].replace("127.0.0.1:8000", here))
        done = CliRunner().invoke(cli, [*words, "--delay", "0", "--visual", "off"])
        site.shutdown()
    assert done.exit_code == 0, done.output
    with open("lamps.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["title"][0] for row in rows] == list("ABCDEFGHI")
    assert rows[3] == {
        "_page": f"http://{here}/page-2.html",
        "title": "Dome pendant",
        "url": f"http://{here}/lamps/dome-pendant.html",
        "price": "$88.00",
        "description": "An enamelled dome that hangs low over a table and throws a warm pool.",
        "material": "Enamel",
        "height": "24 cm",
        "power": "75 W",
    }


def test_numbered_pages_are_each_fetched_once_at_the_given_pace(server, crawl, doubts):
    records = crawl(serve_shop(server, 5, numbers_only), delay=0.1)
    assert cells(records) == table(server, range(20))
    assert server.paths == ["/robots.txt", *(f"/list?page={n}" for n in range(1, 6))]
    assert server.requests[-1][1] - server.requests[1][1] >= 0.35
    assert server.headers["/list?page=2"]["User-Agent"].endswith(" schemafilter")
    assert (records.failures, about_the_crawl(doubts)) == ([], [])


def test_a_failed_detail_page_keeps_its_row_and_a_repeated_record_comes_once(
    server, other_site, crawl
):
    url, away = serve_shop(server, 4), other_site.serve("/lamp", "<p>a")
    server.serve("/robots.txt", "User-agent: *\nDisallow: /lamp/5", type="text/plain")
    server.serve("/lamp/2", status=404)
    server.serve("/lamp/9", status=302, Location=away)
    server.serve("/list?page=4", list_page(items(range(11, 15)) + item(15, away)))
    server.refusals["/lamp/3"] = [(503, {})]
    server.refusals["/list?page=2"] = [(429, {"Retry-After": "1"})]
    records = crawl(url, details=True)
    expected = table(server, range(16), EVERYTHING)
    for number in (2, 5, 9, 15):
        expected[number] |= dict.fromkeys(["description", "material", "height"])
    expected[15]["url"] = away
    assert cells(records) == expected
    remedy = f"it is on another site. Try: --allow-host 127.0.0.1:{other_site.server_port}"
    assert [failure.reason for failure in records.failures] == [
        "HTTP 404 Not Found",
        "the site's robots.txt forbids it",
        f"it leads to {away}, and {remedy}",
        remedy,
    ]
    refused, answered = (when for path, when in server.requests if path == "/list?page=2")
    assert answered - refused >= 1
    assert (other_site.connections, "/lamp/5" in server.paths) == (0, False)


def test_a_next_page_on_another_site_is_named_and_its_remedy_works(
    server, other_site, crawl, doubts
):
    away = other_site.serve("/list?page=2", list_page(items(range(4, 8))))
    pager = f'<nav class="pagination"><a rel="next" href="{away}">Next</a></nav>'
    url = server.serve("/list?page=1", list_page(items(range(4)), pager))
    assert (len(crawl(url)), other_site.connections) == (4, 0)
    (doubt,) = about_the_crawl(doubts)
    assert away in doubt.message
    done = CliRunner().invoke(cli, ["crawl", url, "--delay", "0", *shlex.split(doubt.remedy)])
    assert len(done.stdout.splitlines()) == 8


def test_a_list_without_an_end_stops_at_the_limit_or_when_it_repeats_itself(server, crawl, doubts):
    url = serve_shop(server, 9)
    assert cells(crawl(url, max_pages=4)) == table(server, range(16))
    assert [doubt.remedy for doubt in about_the_crawl(doubts)] == ["--max-pages 40"]
    assert "/list?page=5" not in server.paths
    server.serve("/list?page=5", list_page(items(range(12, 16)), '<a href="?page=6">Next</a>'))
    assert cells(crawl(url)) == table(server, range(16))
    assert "/list?page=6" not in server.paths


def test_records_that_agree_in_the_asked_column_are_no_repeats(server, crawl):
    for page in (1, 2, 3):
        rows = items(range(page * 4, page * 4 + 4))
        rows = re.sub(r"\$\d+", lambda price: f"${int(price[0][1:]) % 4 + 5}", rows)
        server.serve(f"/list?page={page}", list_page(rows, next_link(page, 3)))
    records = crawl(server.url("/list?page=1"), fields=["price"])
    assert [record["price"] for record in records] == ["$5.50", "$8.50", "$7.50", "$6.50"] * 3


def test_a_page_that_does_not_fit_ends_no_list_and_is_not_kept(server, crawl, tmp_path):
    url = serve_shop(server, 6)
    whole = server.answers["/list?page=5"]
    server.serve("/list?page=5", f"<p>Checking your browser</p>{next_link(5, 6)}")
    records = crawl(url, state=tmp_path)
    assert cells(records) == table(server, [*range(16), *range(20, 24)])
    assert [failure.page for failure in records.failures] == [server.url("/list?page=5")]
    server.answers["/list?page=5"], asked = whole, len(server.paths)
    assert cells(crawl(url, state=tmp_path)) == table(server, range(24))
    assert server.paths[asked:] == ["/robots.txt", "/list?page=5"]


def test_a_killed_run_goes_on_with_its_cookies_and_saves_none(server, crawl, tmp_path):
    url = serve_shop(server, 6)
    server.answers["/list?page=1"][1]["Set-Cookie"] = "visit=second-secret"
    whole, server.answers["/list?page=5"] = server.answers["/list?page=5"], (200, {}, None)
    cookies, state, kept = tmp_path / "cookies.txt", tmp_path / "state", tmp_path / "kept"
    cookies.write_text("#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tlogin\tfirst-secret\r\n")
    options = [
        "--details",
        "--state",
        state,
        "--cookies",
        cookies,
        "--delay",
        "0",
        "--visual",
        "off",
    ]
    command = [
        sys.executable,
        "-m",
        "schemafilter",
        "crawl",
        url,
        *options,
        "-o",
        tmp_path / "t.csv",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while "/list?page=5" not in server.paths and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "t.csv").exists()
    left = b"".join(path.read_bytes() for path in state.iterdir())
    assert b"lamp no. 15" in left
    server.answers["/list?page=5"] = whole
    records = crawl(url, details=True, state=state, cookies=cookies, save=kept)
    assert cells(records) == table(server, range(24), EVERYTHING)
    assert [server.paths.count(f"/list?page={n}") for n in (2, 3, 4)] == [1, 1, 1]
    sent = server.headers["/list?page=6"]["Cookie"]
    assert sorted(sent.split("; ")) == ["login=first-secret", "visit=second-secret"]
    saved = b"".join(path.read_bytes() for path in kept.rglob("*.*"))
    assert b"secret" not in left + saved
    assert list(state.glob("*.answer")) == []  # Tomorrow's run sees tomorrow's site.


def test_a_saved_crawl_is_repeated_offline_with_other_options(server, crawl, tmp_path, caplog):
    live = crawl(serve_shop(server, 3), details=True, save=tmp_path)
    asked, wrappers = len(server.paths), [tmp_path / "details.json", tmp_path / "list.json"]
    assert crawl(tmp_path, details=True, wrappers=wrappers) == live
    named = crawl(tmp_path, details=True, fields=["material", "title"])
    assert cells(named) == table(server, range(12), ["material", "title"])
    assert "not found" not in caplog.text  # The list lacks what the detail pages have.
    assert crawl(tmp_path, wrappers=wrappers[1], typed=True)[1]["price"]["amount"] == 23.5
    taught = crawl(tmp_path, details=True, examples={"cost": "$23.50", "metal": "Steel"})
    assert (taught[3]["cost"], taught[3]["metal"]) == ("$29.50", "Nickel")
    fixes = [{"metal": "Steel", "cost": "$23.50"}, {"metal": "Copper", "cost": "$26.50"}]
    assert cells(crawl(tmp_path, details=True, examples=fixes))[3] == {
        "metal": "Nickel",
        "cost": "$29.50",
    }
    listed = schemafilter.extract(tmp_path / "list", wrappers=wrappers[1])
    assert cells(listed) == table(server, range(12))
    assert len(server.paths) == asked


def test_a_first_page_that_fails_writes_nothing(server, crawl, tmp_path):
    with pytest.raises(schemafilter.InputError, match="/gone: HTTP 404 Not Found"):
        crawl(server.url("/gone"), output=tmp_path / "t.csv")
    with pytest.raises(schemafilter.InputError, match="not a valid http"):
        crawl("shop.example", output=tmp_path / "t.csv")
    assert list(tmp_path.iterdir()) == []


def test_the_plan_of_a_saved_page_fetches_nothing(server, tmp_path):
    opening = f"<!-- saved from url=(0030){server.url('/list?page=2')} -->"
    for pager, expected in [
        (numbers_only(2, 3), (server.url("/list?page=3"), None)),
        ("<button>Mehr laden</button>", (None, "Mehr laden")),
    ]:
        (tmp_path / "1.html").write_text(opening + list_page(items(range(4)), pager))
        plan = json.loads(CliRunner().invoke(cli, ["crawl", f"{tmp_path}/1.html", "--plan"]).stdout)
        assert (plan["next"], plan["press"]) == expected
    assert server.connections == 0


def test_without_a_browser_an_address_is_read_as_it_is_served(server, doubts):
    url = server.serve("/", document(f"<ul>{items(range(4))}</ul><script>more()</script>"))
    assert cells(schemafilter.extract(url, visual="off")) == table(server, range(4))
    assert "need a browser" in about_the_crawl(doubts)[0].message


def test_the_manuals_spider_runs_in_a_scrapy_project(server, tmp_path):
    manual = (ROOT / "docs/crawling.md").read_text("utf-8")
    (code,) = (block for block in manual.split("```") if "(TableSpider)" in block)
    code = code.removeprefix("python").replace("https://shop.example/lamps", serve_shop(server, 2))
    (tmp_path / "lamps.py").write_text(code)
    settings = ["DOWNLOAD_DELAY=0", "TELNETCONSOLE_ENABLED=0", "REMOTE_CONTROL_ENABLED=0"]
    command = ["-m", "scrapy", "runspider", "lamps.py", "-O", "lamps.json"]
    command += [word for setting in settings for word in ("-s", setting)]
    env = {**os.environ, "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}
    subprocess.run([sys.executable, *command], cwd=tmp_path, env=env, check=True, timeout=120)
    records = json.loads((tmp_path / "lamps.json").read_text("utf-8"))
    assert cells(records) == table(server, range(8), EVERYTHING)
