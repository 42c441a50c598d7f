"""How the sync command's CPU time and memory grow with the records and with the sources.

Larger sources repeat the 40 records of a case. More sources come from the domain's other cases.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

SIZES = ((10, 40), (10, 10_000), (25, 40), (50, 40), (100, 40))


def measure(files, sources, records):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"s{number}.jsonl") for number in range(sources)]
        for path, file in zip(paths, cycle(files)):
            lines = file.read_bytes().splitlines(keepends=True)
            path.write_bytes(b"".join(islice(cycle(lines), records)))
        command = [sys.executable, "-m", "schemafilter", "sync", *paths, "-o", Path(folder, "out")]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
        if status:
            sys.exit(f"sync failed on {sources} sources of {records} records")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="the folder of unpacked cases")
    parser.add_argument("--domain", default="book")
    args = parser.parse_args()
    files = sorted(args.cases.glob(f"sync/{args.domain}-*/*.jsonl"))
    print("| Sources | Records each | CPU s | Times the first | Peak MB |\n" + "| --- " * 5 + "|")
    first = None
    for sources, records in SIZES:
        seconds, memory = measure(files, sources, records)
        first = first or seconds
        cells = sources, records, f"{seconds:.1f}", f"{seconds / first:.1f}", f"{memory:.0f}"
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
