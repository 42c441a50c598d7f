"""Times `extract --fields --visual off` on one page, as a whole process.

    python benchmarks/asked_speed.py CASES

It takes the first page of every third site of `named`. Beside the seconds it gives their ratio to
a process that only parses the same page with lxml.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

PARSE = "import sys, lxml.html; lxml.html.parse(sys.argv[1])"


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    return time.perf_counter() - start


def main(cases):
    times, ratios = [], []
    for case in sorted(Path(cases, "named").iterdir())[::3]:
        truth = json.loads((case / "truth.json").read_text(encoding="utf-8"))
        page = min((Path(cases, truth["folder"]) if "folder" in truth else case).rglob("*.html"))
        flags = ["--fields", ",".join(truth["fields"]), *["--typed"] * truth.get("typed", False)]
        times.append(seconds("-m", "schemafilter", "extract", page, *flags, "--visual", "off"))
        ratios.append(times[-1] / seconds("-c", PARSE, page))
    print(f"{len(times)} pages: median {median(times):.2f} s, longest {max(times):.2f} s")
    print(f"That is {median(ratios):.0f} times a process that only parses the page.")


if __name__ == "__main__":
    main(sys.argv[1])
