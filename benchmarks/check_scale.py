"""Time and memory of ``check`` on many records, beside merely parsing them in the same run.

python benchmarks/check_scale.py [--records 1000000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from schemafilter import baseline
from schemafilter.tables.write import write_records

WORDS = ["River", "Night", "Garden", "Winter", "Glass", "Stone", "Café", "Letters", "Map", "Salt"]
PARSE = "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)"


def records(count, seed):
    random = Random(seed)
    for _ in range(count):
        yield {
            "title": " ".join(random.sample(WORDS, random.randint(2, 6))),
            "url": f"https://shop.example/b/{random.randrange(10**9)}",
            "price": f"${random.uniform(1, 99):.2f}",
            "rating": f"{random.uniform(1, 5):.1f} stars" if random.random() < 0.8 else None,
            "added": f"2024-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
            "tags": random.sample(WORDS, 2),
        }


def cost(*arguments):
    """CPU seconds and peak megabytes of a Python process, which has to succeed."""
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    count = parser.parse_args().records
    with tempfile.TemporaryDirectory() as folder:
        learnt = Path(folder, "baseline.json")
        baseline(records(200, seed=0), learnt)
        parsing = None
        for format in ("jsonl", "json", "csv"):
            write_records(records(count, seed=1), path := Path(folder, f"run.{format}"))
            parsing = parsing or cost("-c", PARSE, path)[0]
            seconds, megabytes = cost("-m", "schemafilter", "check", path, "--baseline", learnt)
            print(
                f"{format:6}{seconds:6.1f} CPU s{megabytes:6.0f} MB"
                f"{seconds / parsing:6.1f} times json.loads on the same records"
            )


if __name__ == "__main__":
    main()
