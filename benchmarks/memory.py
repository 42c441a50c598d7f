"""The peak memory of any one process while 1,000 and 10,000 pages are extracted.

python benchmarks/memory.py CASES [--site NAME]
"""

import tempfile
from pathlib import Path

from processes import chosen_site, copies, cost_of, learn

PAGES = (1000, 10_000)


def main(scratch):
    site = chosen_site(__doc__)
    options = "-w", learn(site, scratch), "-o", scratch / "records.jsonl"
    folders = [copies(site, count, scratch) for count in PAGES]
    print(f"{site.name}, {PAGES[0]:,} and {PAGES[1]:,} pages")
    for jobs in (1, 2):
        few, many = (cost_of("extract", folder, *options, "-j", jobs) for folder in folders)
        print(
            f"--jobs {jobs}: {few.megabytes:.1f} and {many.megabytes:.1f} MB "
            f"(ratio {many.megabytes / few.megabytes:.2f}), "
            f"CPU time ratio {many.cpu_seconds / few.cpu_seconds:.1f}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
