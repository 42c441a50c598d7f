"""How the time of `clean` and `learn` grows with an input ten times the size, in CPU seconds.

python benchmarks/growth.py

`clean` gets one set whose instances are written //ul[@id='r']/li[N]. `learn` gets 80 records, each
with a random 30% of many optional fields.
"""

import json
import random
import string
import tempfile
import time
from pathlib import Path

import schemafilter

REGISTRY = schemafilter.load_plugins()


def words(chance, count):
    return ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(count)]


def write_list(path, items):
    path.write_text(f"<ul id=r>{''.join(f'<li class=item>{item}</li>' for item in items)}</ul>")


def cleaning(folder, instances, chance):
    books = [f"<h2>{' '.join(words(chance, 3))}</h2><b>${n}.99</b>" for n in range(instances)]
    write_list(folder / "1.html", books)
    places = [{"page": 0, "xpath": f"//ul[@id='r']/li[{n + 1}]"} for n in range(instances)]
    root = {"kind": "tuple", "children": [{"kind": "set", "instances": places}]}
    tree = folder / "tree.json"
    tree.write_text(
        json.dumps({"format": "schemafilter-tree/1", "pages": ["1.html"], "root": root})
    )
    return lambda: schemafilter.clean(tree, folder / "out.json", visual="off", registry=REGISTRY)


def learning(folder, fields, chance):
    names = words(chance, fields)

    def record():
        some = (name for name in names if chance.random() < 0.3)
        cells = (f"<div class={name}>{' '.join(words(chance, 2))}</div>" for name in some)
        return f"<h2>{' '.join(words(chance, 3))}</h2>{''.join(cells)}"

    for number in (1, 2):
        write_list(folder / f"{number}.html", [record() for _ in range(40)])
    return lambda: schemafilter.learn(folder, visual="off", registry=REGISTRY)


def seconds(prepare, size):
    with tempfile.TemporaryDirectory() as folder:
        work, times = prepare(Path(folder), size, random.Random(0)), []
        for _ in range(3):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    for prepare, size, what in ((cleaning, 1000, "instances"), (learning, 30, "optional fields")):
        small, large = seconds(prepare, size), seconds(prepare, 10 * size)
        print(
            f"{size} to {10 * size} {what}: {small:.2f} s to {large:.2f} s, x {large / small:.1f}"
        )
