"""The best that any model could do on `wild`: the truth chooses the set and the leaves.

python benchmarks/ceiling.py BENCH CASES [EVERY]
"""

import gc
import logging
import sys
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean, median

from training_sites import truth_of

from schemafilter import load_plugins
from schemafilter.learning.candidates import Candidates
from schemafilter.learning.options import Choices
from schemafilter.learning.sampling import gather
from schemafilter.training.labelling import set_f1
from schemafilter.wrapper.apply.assembly import absolute

REGISTRY = load_plugins()


def value_of(leaf, record):
    texts = list(leaf.cells.get(record, ()))
    if leaf.kind != "text":
        texts = [absolute(text, record.page.url) for text in texts]
    return texts if leaf.is_many else " ".join(texts)


def ceiling(case):
    """Return the shape, the scorer's cell F1 with every leaf as a column, and their count."""
    from suites.wild import judge

    truth = truth_of(case)
    pages = gather(case / "1.html", None, None, REGISTRY)[0]
    candidates, best = Candidates(pages, Choices(visual="off"), REGISTRY), None
    if truth["shape"] == "list":
        rows = [dict(zip(truth["columns"], row, strict=True)) for row in truth["rows"]]
        best = max(candidates.regions(), key=lambda region: set_f1(rows, region.records))
    leaves = candidates.leaves_of(best, best.records if best else ())
    records = [
        {f"leaf {at}": value_of(leaf, record) or None for at, leaf in enumerate(leaves.all)}
        for record in leaves.sample
    ]
    gc.collect()
    return truth["shape"], judge(truth, records, False)["cell_f1"], len(leaves.all)


if __name__ == "__main__":
    bench, cases, every = (*sys.argv[1:], "1")[:3]
    sys.path.insert(0, bench)
    logging.disable()
    gc.freeze()
    gc.disable()
    with Pool() as pool:
        found = pool.map(ceiling, sorted((Path(cases) / "wild").iterdir())[:: int(every)], 2)
    for shape in ("list", "page"):
        _, scores, counts = zip(*(case for case in found if case[0] == shape), strict=True)
        print(f"{len(scores)} {shape}s: cell F1 {fmean(scores):.3f}, {median(counts):.0f} leaves")
