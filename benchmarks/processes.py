"""Shared by the benchmarks that measure whole runs of the command. They need a POSIX system."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of all its processes together."""
    megabytes: float
    """The peak of its largest process."""


def cost_of(*arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "schemafilter", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        messages = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(messages)
    peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def chosen_site(description):
    """Read the command line. The default site is the one of median page size."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", type=Path, help="the folder of unpacked benchmark cases")
    parser.add_argument("--site", help="a folder of the lists suite")
    options = parser.parse_args()
    if options.site:
        return options.cases / "lists" / options.site
    pages = sorted(options.cases.glob("lists/*/1.html"), key=lambda page: page.stat().st_size)
    return pages[len(pages) // 2].parent


def learn(site, scratch):
    cost_of("learn", site, "--visual", "off", "-o", scratch / "wrapper.json")
    return scratch / "wrapper.json"


def copies(site, count, scratch):
    """Return a folder with that many of the site's pages, as links so that they take no room."""
    (folder := scratch / str(count)).mkdir()
    pages = [shutil.copy(page, scratch) for page in sorted(site.glob("*.html"))]
    for number in range(count):
        os.link(pages[number % len(pages)], folder / f"{number}.html")
    return folder
