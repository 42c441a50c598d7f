"""Time and memory of ``diff`` on two large files, beside merely parsing them in the same run.

    python benchmarks/diff_scale.py [--records 1000000] [--format jsonl]

The new file has its rows in another order. One in a hundred is new, and one in ten has a new price.
"""

import argparse
import tempfile
from pathlib import Path

from check_scale import PARSE, cost

from schemafilter.tables.write import write_records

DIFF = """import sys, schemafilter
print(schemafilter.diff(*sys.argv[1:3], output=sys.argv[3]).summary, file=sys.stderr)"""


def records(numbers, day):
    for number in numbers:
        cents = number * 7919 % 9900 + 100 + day * (number % 10 == 0)
        yield {
            "title": f"The Salt Road, volume {number // 3}",
            "url": f"https://shop.example/b/{number + day * 10**9 * (number % 100 == 1)}",
            "price": f"${cents / 100:.2f}",
            "rating": f"{number % 40 / 10 + 1:.1f} stars" if number % 5 else None,
            "added": f"2024-{number % 12 + 1:02}-{number % 28 + 1:02}",
            "tags": ["River", "Night"][: number % 3],
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--format", default="jsonl")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        old, new, out = (Path(folder, f"{name}.{args.format}") for name in ("old", "new", "out"))
        write_records(records(range(args.records), 0), old)
        write_records(records(reversed(range(args.records)), 1), new)
        seconds, megabytes = cost("-c", DIFF, old, new, out)
        print(f"{seconds:.1f} CPU s, {megabytes:.0f} MB")
        if args.format == "jsonl":
            print(f"{seconds / cost('-c', PARSE, old)[0] / 2:.1f} times json.loads on both files")


if __name__ == "__main__":
    main()
