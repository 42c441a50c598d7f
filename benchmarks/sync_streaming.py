"""The CPU time and peak memory of `schemafilter sync` on many strings, and on large sources."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

WORDS = (
    "salt road copper bell iron gate winter orchard last ferry glass harbour quiet river".split()
)
PEOPLE = "Ada Ben Cora Dev Elin Femi Okafor Lind Marsh Tanaka Reyes Novak".split()


def book(pick):
    return {
        "title": " ".join(pick.choices(WORDS, k=pick.randint(3, 8))).capitalize(),
        "author": " ".join(pick.sample(PEOPLE, 2)),
        "format": pick.choice(["Paperback", "Hardcover", "Audio CD"]),
        "date": f"{pick.choice(['March', 'July', 'October'])} {pick.randint(1990, 2020)}",
        "pages": f"{pick.randint(90, 900)} pages",
        "price": f"${pick.randint(4, 60)}.{pick.randint(10, 99)}",
        "isbn": f"978{pick.randrange(10**10):010}",
    }


def write(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def measure(what, *arguments):
    process = subprocess.Popen([sys.executable, "-m", "schemafilter", "sync", "-q", *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"sync failed on {what}")
    print(f"{what}: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss // 1024} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strings", type=int, default=10_000)
    parser.add_argument("--records", type=int, default=100_000, help="in each of ten sources")
    args, pick = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        known = write(folder / "known.jsonl", (book(pick) for _ in range(2000)))
        texts = (", ".join(pick.sample(list(book(pick).values()), 6)) for _ in range(args.strings))
        strings = write(folder / "strings.jsonl", ({"text": text} for text in texts))
        measure(f"{args.strings} strings", strings, "--reference", known, "-o", folder / "cut")
        sources = [
            write(folder / f"{number}.jsonl", (book(pick) for _ in range(args.records)))
            for number in range(10)
        ]
        measure(f"ten sources of {args.records}", *sources, "-o", folder / "table")


if __name__ == "__main__":
    main()
