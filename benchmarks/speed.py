"""What extraction costs in one process, as a multiple of lxml's parse, and how it grows.

    python benchmarks/speed.py CASES

A wrapper runs beside frostwork, compiled XPath and parsel, each with selectors written by hand for
the same site. Every value that those give must be the wrapper's before anything is timed. They tidy
their text, but resolve no links and do not check that a page fits. The wrapper reads every field.

"wrapper" reads the site's pages over and over, as in a long run in which its selectors have met all
the markup before. "unseen" reads the last page once, after only those that it was learned from.
"first" is a newly loaded wrapper's first page. Times are the least CPU time of several rounds, in
which the tools take turns.
"""

import argparse
import gc
import logging
import tempfile
import time
from functools import partial
from html import unescape
from pathlib import Path
from statistics import median

import frostwork
import lxml.html
from lxml import etree
from parsel import Selector
from processes import cost_of

import schemafilter
from schemafilter.pages.decode import to_utf8

ROUNDS = 9

SITES = {
    "lists/aa.com": (
        ("li.search-result", "//li[contains(@class, 'search-result')]"),
        {"title": ("h3 a", "h3/a"), "url": ("h3 a@href", "h3/a/@href"), "text": ("p", "p")},
    ),
    "lists/jw.org": (
        ("div.synopsis", "//div[contains(concat(@class, ' '), 'synopsis ')]"),
        {
            "title": ("h3 a", ".//h3/a"),
            "url": ("h3 a@href", ".//h3/a/@href"),
            "date": ("p.pubDate", ".//p[contains(@class, 'pubDate')]"),
            "text": ("p.desc", ".//p[contains(@class, 'desc')]"),
        },
    ),
    "lists/wellsfargo.com": (
        (".searchResults > ol > li", "//div[contains(@class, 'searchResults')]/ol/li"),
        {
            "title": ("h2 a", "h2/a"),
            "url": ("h2 a@href", "h2/a/@href"),
            "text": ("p:not(.searchURL)", "p[not(@class='searchURL')]"),
        },
    ),
    "lists/wiktionary.org": (
        (".mw-search-results > li", "//ul[@class='mw-search-results']/li"),
        {
            "title": (".mw-search-result-heading > a", "div[1]/a"),
            "url": (".mw-search-result-heading > a@href", "div[1]/a/@href"),
            "size": (".mw-search-result-data", "div[@class='mw-search-result-data']"),
        },
    ),
    "details/auto-yahoo": (
        ("body", "//body"),
        {
            "title": ("span.make-model", ".//span[@class='make-model']"),
            "trim": ("span.trim", ".//span[@class='trim']"),
            "price": ("div.emp > div.hd > p", ".//div[contains(@class, 'emp')]/div[@class='hd']/p"),
        },
    ),
    "details/job-dice": (
        ("body", "//body"),
        {
            label: (
                f"dt:contains('{label}') + dd",
                f".//dt[contains(., '{label}')]/following::dd[1]",
            )
            for label in ("Title", "Company", "Date", "Location")
        },
    ),
}
"""For each site, the records and the fields, in CSS and in XPath."""

RECORD = (
    '<li class="book"><h2><a href="/b/{0}">Title {0}</a></h2><p>By: Author {1}</p>{2}'
    '<span class="price">${1}.50</span></li>'
)


def tidy(text):
    return " ".join((text or "").split()) or None


def with_frostwork(records, fields):
    page = frostwork.Page()
    if records[0] == "body":
        for name, (css, _) in fields.items():
            page.field(name, css)

        def text(source):
            return source and unescape("".join(one.rpartition(">")[2] for one in source.split("<")))

        return lambda data: [
            {name: tidy(text(one)) for name, one in page.extract(data, "utf-8").to_dict().items()}
        ]
    rules = {
        name: css.replace("@href", "::attr(href)") if "@" in css else (f"{css} ::text", "join", "")
        for name, (css, _) in fields.items()
    }
    page.many("records", records[0], rules)
    return lambda data: [
        {name: tidy(value) for name, value in row.items()}
        for row in page.extract(data, "utf-8").value("records")
    ]


def with_xpath(records, fields):
    parser, items = etree.HTMLParser(encoding="utf-8"), etree.XPath(records[1])
    paths = {
        name: etree.XPath(f"string({xpath})", smart_strings=False)
        for name, (_, xpath) in fields.items()
    }
    return lambda data: [
        {name: tidy(path(item)) for name, path in paths.items()}
        for item in items(etree.fromstring(data, parser))
    ]


def with_parsel(records, fields):
    return lambda data: [
        {name: tidy(item.xpath(f"string({xpath})").get()) for name, (_, xpath) in fields.items()}
        for item in Selector(body=data, encoding="utf-8", type="html").xpath(records[1])
    ]


def check_values(site, wrapper, tools, pages):
    """Each field of each tool must be one of the wrapper's columns, on every page."""
    records = [record for page in pages for record in wrapper.extract(page)]
    columns = [[record[name] for record in records] for name in wrapper.columns]
    for tool, read in tools.items():
        rows = [row for page in pages for row in read(page)]
        for name in rows[0]:
            if [row[name] for row in rows] not in columns:
                raise SystemExit(f"{site}: {tool} and the wrapper disagree on {name}")


def seconds(read, pages):
    """CPU time, garbage included."""
    gc.collect(0)
    start = time.process_time()
    for page in pages:
        read(page)
    gc.collect(0)
    return time.process_time() - start


def ratios(cases, site):
    paths, is_list = sorted((cases / site).glob("*.html")), site.startswith("lists")
    known, pages = 2 if is_list else 5, [to_utf8(path.read_bytes()) for path in paths]
    shape = "list" if is_list else "page"
    wrapper = schemafilter.learn(paths[:known], visual="off", records=shape)
    makers = {"frostwork": with_frostwork, "xpath": with_xpath, "parsel": with_parsel}
    tools = {name: make(*SITES[site]) for name, make in makers.items()}
    check_values(site, wrapper, tools, pages)

    def last_page_after(earlier):
        fresh = wrapper.with_steps([])
        seconds(fresh.extract, earlier)
        return seconds(fresh.extract, pages[-1:])

    parse = lxml.html.document_fromstring
    readers = {"parse": parse, "wrapper": wrapper.extract, **tools}
    runs = {name: partial(seconds, read, pages) for name, read in readers.items()} | {
        "parse one": partial(seconds, parse, pages[-1:]),
        "unseen": partial(last_page_after, pages[:known]),
        "first": partial(last_page_after, []),
    }
    rounds = [{name: run() for name, run in runs.items()} for _ in range(ROUNDS)]
    least = {name: min(one[name] for one in rounds) for name in runs}
    return {name: least[name] / least["parse"] for name in ("wrapper", *tools)} | {
        name: least[name] / least["parse one"] for name in ("unseen", "first")
    }


def compare(cases):
    for kind in ("lists", "details"):
        rows = {site: ratios(cases, site) for site in SITES if site.startswith(kind)}
        names = next(iter(rows.values()))
        rows["median"] = {name: median(row[name] for row in rows.values()) for name in names}
        for site, row in rows.items():
            print(f"{site:22}", *(f"{name} {ratio:5.2f} " for name, ratio in row.items()))


def growth(scratch):
    """Time is that of a newly loaded wrapper; memory is the peak of the whole command."""
    for count in (10, 20, 1000, 10_000):
        items = (RECORD.format(n, n * 7 % 90, "<em>New</em>" * (n % 3 == 0)) for n in range(count))
        html = f"<body><h1>Books</h1><ul>{''.join(items)}</ul></body>"
        (scratch / f"{count}.html").write_text(html)
    wrapper, output = scratch / "wrapper.json", scratch / "records.jsonl"
    cost_of("learn", scratch / "10.html", scratch / "20.html", "--visual", "off", "-o", wrapper)
    costs = {}
    for count in (1000, 10_000):
        page = scratch / f"{count}.html"
        peak = cost_of("extract", page, "-w", wrapper, "-o", output).megabytes
        assert len(output.read_bytes().splitlines()) == count
        costs[count] = [peak]
    for count, cost in costs.items():
        pages = [scratch / f"{count}.html"]
        cost.append(min(seconds(schemafilter.Wrapper.load(wrapper).extract, pages) for _ in "abc"))
        print(f"{count:6,} records on a page: {cost[1]:.3f} CPU s, {cost[0]:.0f} MB")
    memory_ratio, time_ratio = (b / a for a, b in zip(*costs.values(), strict=True))
    print(f"ten times the records: {time_ratio:.1f} times the time, {memory_ratio:.1f} the memory")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path, help="the folder of unpacked benchmark cases")
    options = parser.parse_args()
    logging.getLogger("schemafilter").setLevel(logging.ERROR)
    gc.disable()  # As in a batch, where garbage is collected between pages.
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))  # First, since a child's peak memory starts at its parent's.
    compare(options.cases)
