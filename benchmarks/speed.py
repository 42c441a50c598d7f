"""What extraction costs in one process, as a multiple of lxml's parse, and how it grows.

python benchmarks/speed.py CASES [--every N]

Each wrapper is learned from a site's first two pages. "again" reads all three pages over and
over. "unseen" reads the third page once, with a wrapper that has only ever met the other two, so
it pays for each plan that they did not call for. "parsel" runs the XPaths that `export --to xpath`
gives for the same fields; nobody wrote them by hand, and they neither tidy text nor resolve links.
autoscraper is run if it is installed; 1.1.14 needs beautifulsoup4==4.12.3.
"""

import argparse
import gc
import json
import logging
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import lxml.html
from parsel import Selector
from processes import cost_of

import schemafilter

ROUNDS = 5
RECORD = (
    '<li class="book"><h2><a href="/b/{0}">Title {0}</a></h2><p>By: Author {1}</p>{2}'
    '<span class="price">${1}.50</span></li>'
)


def seconds(read, pages, before=lambda: None):
    """The least CPU time of several rounds, garbage included."""
    times = []
    for _ in range(ROUNDS):
        before()
        gc.collect(0)
        start = time.process_time()
        for page in pages:
            read(page)
        gc.collect(0)
        times.append(time.process_time() - start)
    return min(times)


def unseen(wrapper, pages):
    fresh = []

    def meet_the_others():
        fresh[:] = [wrapper.with_steps([])]
        for page in pages[:-1] * 3:
            fresh[0].extract(page)

    return seconds(lambda page: fresh[0].extract(page), pages[-1:], meet_the_others)


def with_parsel(wrapper):
    paths = json.loads(schemafilter.export(wrapper, to="xpath"))

    def values(item, fields):
        return {name: value(item.xpath(rule["xpath"]), rule) for name, rule in fields.items()}

    def value(found, rule):
        if "fields" in rule:
            return [values(one, rule["fields"]) for one in found]
        return [
            one.root if type(one.root) is str else "".join(one.root.itertext()) for one in found
        ]

    def read(page):
        items = Selector(body=page, type="html").xpath(paths["records"])
        return [values(item, paths["fields"]) for item in items]

    return read


def with_autoscraper(wrapper, page):
    """Train it on the first record's texts, and keep one rule for each."""
    from autoscraper import AutoScraper

    first, scraper = wrapper.extract(page)[0], AutoScraper()
    wanted = {name: [first[name]] for name in wrapper.columns if isinstance(first[name], str)}
    scraper.build(html=page.decode(errors="replace"), wanted_dict=wanted)
    scraper.keep_rules({rule["alias"]: rule["stack_id"] for rule in scraper.stack_list}.values())
    return lambda page: scraper.get_result_similar(html=page.decode(errors="replace"), grouped=True)


def ratios(site):
    paths = sorted(site.glob("*.html"))
    pages = [path.read_bytes() for path in paths]
    wrapper = schemafilter.learn(paths[:-1], visual="off")
    parse = seconds(lxml.html.document_fromstring, pages)
    found = {
        "again": seconds(wrapper.extract, pages) / parse,
        "unseen": unseen(wrapper, pages) / seconds(lxml.html.document_fromstring, pages[-1:]),
        "parsel": seconds(with_parsel(wrapper), pages) / parse,
    }
    if find_spec("autoscraper"):
        scrape = with_autoscraper(wrapper, pages[0])
        start = time.process_time()
        for page in pages:
            scrape(page)
        found["autoscraper"] = (time.process_time() - start) / parse
    return found


def compare(sites):
    rows = []
    for site in sites:
        try:
            rows.append(ratios(site))
        except schemafilter.SchemafilterError as error:
            print(f"{site.name:22}left out: {error}")
        else:
            print(f"{site.name:22}", *(f"{name} {ratio:5.2f} " for name, ratio in rows[-1].items()))
    print(f"{'median':22}", *(f"{name} {median(r[name] for r in rows):5.2f} " for name in rows[0]))


def growth(scratch):
    """Time is that of a newly loaded wrapper; memory is the peak of the whole command."""
    for count in (10, 20, 1000, 10_000):
        items = (RECORD.format(n, n * 7 % 90, "<em>New</em>" * (n % 3 == 0)) for n in range(count))
        (scratch / f"{count}.html").write_text(f"<h1>Books</h1><ul>{''.join(items)}</ul>")
    wrapper, output = scratch / "wrapper.json", scratch / "records.jsonl"
    cost_of("learn", scratch / "10.html", scratch / "20.html", "--visual", "off", "-o", wrapper)
    costs = {}
    for count in (1000, 10_000):
        page = scratch / f"{count}.html"
        peak = cost_of("extract", page, "-w", wrapper, "-o", output).megabytes
        assert len(output.read_bytes().splitlines()) == count
        taken = seconds(lambda one: schemafilter.Wrapper.load(wrapper).extract(one), [page])
        costs[count] = taken, peak
        print(f"{count:6,} records on a page: {taken:.3f} CPU s, {peak:.0f} MB")
    time_ratio, memory_ratio = (b / a for a, b in zip(*costs.values(), strict=True))
    print(f"ten times the records: {time_ratio:.1f} times the time, {memory_ratio:.1f} the memory")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="the folder of unpacked benchmark cases")
    parser.add_argument("--every", type=int, default=6, help="take every Nth site")
    options = parser.parse_args()
    logging.getLogger("schemafilter").setLevel(logging.ERROR)
    gc.disable()  # As in a batch, where garbage is collected between pages.
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))  # First, since a child's peak memory starts at its parent's.
    compare(sorted((options.cases / "lists").iterdir())[:: options.every])
