"""How much faster two jobs extract 5,000 pages than one does. It needs two idle cores.

    python benchmarks/jobs.py CASES [--site NAME]

Cores may share a cache or a clock, so it also runs two separate one-job commands at once. Their
speed-up is the most that the machine allows.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from processes import chosen_site, copies, cost_of, learn

PAGES = 5000
ROUNDS = 3
"""On a shared machine, single runs differ by a third. The kinds of run take turns."""


def round_of(command, scratch):
    """Return the costs of one job, of two jobs, and of the slower of two commands at once."""

    def run(jobs, name):
        return cost_of(*command, "-j", jobs, "-o", scratch / f"{name}.jsonl")

    with ThreadPoolExecutor(2) as pool:
        return run(1, 1), run(2, 2), max(pool.map(run, (1, 1), "ab"))


def main(scratch):
    site = chosen_site(__doc__)
    command = "extract", copies(site, PAGES, scratch), "-w", learn(site, scratch)
    rounds = [round_of(command, scratch) for _ in range(ROUNDS)]
    one, two, apart = (sorted(costs)[ROUNDS // 2] for costs in zip(*rounds, strict=True))
    same = (scratch / "1.jsonl").read_bytes() == (scratch / "2.jsonl").read_bytes()
    print(f"{site.name}, {PAGES:,} pages of {(site / '1.html').stat().st_size // 1000} kB")
    for name, cost in (("one job", one), ("two jobs", two)):
        rate, busy = PAGES / cost.seconds, cost.cpu_seconds / cost.seconds
        print(f"{name:9}{rate:6.0f} pages/s {cost.cpu_seconds:6.1f} CPU s {busy:5.2f} cores busy")
    each = " ".join(f"{a.seconds / b.seconds:.2f}" for a, b, _ in rounds)
    print(f"speed-up of the medians {one.seconds / two.seconds:.2f} (by round: {each})")
    # The workers start an interpreter each, and their records travel to the process that writes.
    print(f"the most that the CPU time allows: {2 * one.cpu_seconds / two.cpu_seconds:.2f}")
    print(f"two separate commands at once: {2 * one.seconds / apart.seconds:.2f}")
    print(f"same output: {same}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
