"""How learning grows with the records on a page and with the number of pages.

python benchmarks/learning_scale.py
"""

import random
import tempfile
from pathlib import Path

from processes import cost_of

WORDS = "amber birch cedar delta ember fjord grove heron inlet jetty knoll larch moss oak".split()


def page(records, rng):
    """A list with about 1 kB a record."""

    def words(count):
        return " ".join(rng.choices(WORDS, k=count))

    items = (
        f'<li class="item"><h2><a href="/p/{rng.getrandbits(40)}">{words(4)}</a></h2>'
        f'<img src="/i/{number}.jpg"><p class="summary">{words(150)}</p>'
        f'<span class="price">${rng.randint(1, 999)}.99</span>'
        f'<ul class="tags">{"".join(f"<li>{words(1)}</li>" for _ in range(number % 4))}</ul></li>'
        for number in range(records)
    )
    return f"<html><body><h1>Shop</h1><ul>{''.join(items)}</ul></body></html>"


def learning(pages, records):
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(pages):
            size = Path(scratch, f"{number}.html").write_text(page(records, rng))
        cost = cost_of("learn", scratch, "--visual", "off", "-o", Path(scratch, "wrapper.json"))
    print(
        f"{pages} pages of {records:,} records ({size / 1e6:.1f} MB each): "
        f"{cost.cpu_seconds:.1f} CPU s, {cost.megabytes:.0f} MB"
    )
    return cost


for sizes in ([(1, 1_000), (1, 10_000)], [(10, 30), (100, 30)]):
    small, large = (learning(*size) for size in sizes)
    time, memory = large.cpu_seconds / small.cpu_seconds, large.megabytes / small.megabytes
    print(f"ten times as much: {time:.1f} times the time, {memory:.1f} times the memory")
