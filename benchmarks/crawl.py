"""Time `crawl --details` beside a hand-written Scrapy spider, on a shop that is served on loopback.

    python benchmarks/crawl.py [--pages 200] [--scale 10]

Each list page has 20 records. The times include start-up and learning. CPU time and peak memory
are those of all of a run's processes. ``--scale`` also runs `crawl` on so many times the pages.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from lamp_site import cells, detail_body, document, items, list_page, next_link

SIZE = 20
MENU = "".join(f'<li><a href="/about/{n}">Department {chr(65 + n)}</a></li>' for n in range(25))
SPIDER = """
import scrapy

class Lamps(scrapy.Spider):
    name = "lamps"
    custom_settings = {
        "ROBOTSTXT_OBEY": True, "CONCURRENT_REQUESTS_PER_DOMAIN": 4, "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False,
    }

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield from response.follow_all(css="main nav a")
        for item in response.css("li.product"):
            url = response.urljoin(item.css("a::attr(href)").get())
            row = {"title": item.css("a::text").get(), "url": url}
            row["price"] = item.css(".price::text").get()
            yield scrapy.Request(url, self.detail, cb_kwargs={"row": row})

    def detail(self, response, row):
        row["description"] = response.css(".description::text").get()
        row["material"], row["height"] = response.css("dd::text").getall()
        yield row
"""


class Shop(BaseHTTPRequestHandler):
    protocol_version, wbufsize = "HTTP/1.1", -1

    def do_GET(self):
        if self.path.startswith("/list"):
            page = int(self.path.partition("=")[2])
            rows = items(range((page - 1) * SIZE, page * SIZE))
            html = list_page(rows, next_link(page, self.server.pages))
        elif self.path.startswith("/lamp"):
            html = document(detail_body(int(self.path.rpartition("/")[2])))
        else:
            html = ""
        body = html.replace("</header>", f"<ul>{MENU}</ul></header>").encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def peak_megabytes(pid):
    """Of a process and its children, on Linux."""
    status = Path(f"/proc/{pid}/status").read_text()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024 + sum(map(peak_megabytes, children))


def measure(name, command, output):
    before, start, memory = os.times(), time.monotonic(), 0
    env = {**os.environ, "no_proxy": "*"}
    with subprocess.Popen([sys.executable, "-m", *map(str, command)], env=env) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):  # It has just ended.
                memory = max(memory, peak_megabytes(process.pid))
            time.sleep(0.1)
    wall, cpu = time.monotonic() - start, sum(os.times()[2:4]) - sum(before[2:4])
    rows = cells(map(json.loads, output.read_text("utf-8").splitlines()))
    print(f"{name}: {len(rows):,} rows, {wall:.1f} s, {cpu:.1f} s of CPU, {memory:.0f} MB")
    return wall, cpu, sorted(rows, key=lambda row: row["url"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--scale", type=int, default=0)
    options = parser.parse_args()
    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as shop, tempfile.TemporaryDirectory() as name:
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        shop.pages, url = options.pages, f"http://127.0.0.1:{shop.server_port}/list?page=1"
        spider, output = Path(name, "lamps.py"), Path(name, "lamps.jsonl")
        spider.write_text(SPIDER)
        by_hand = ["scrapy", "runspider", spider, "-a", f"url={url}", "-O", output]
        ours = ["schemafilter", "crawl", url, "--details", "-q", "-o", output]
        ours += ["--delay", 0, "--max-pages", 10**6]
        base, own = measure("by hand", by_hand, output), measure("crawl", ours, output)
        print(f"ratio: {own[0] / base[0]:.2f} in time, {own[1] / base[1]:.2f} in CPU")
        print("same rows:", own[2] == base[2])
        if options.scale:
            shop.pages *= options.scale
            measure(f"crawl, {options.scale} times the pages", ours, output)
        shop.shutdown()


if __name__ == "__main__":
    main()
