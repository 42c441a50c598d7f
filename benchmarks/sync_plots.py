"""Plot sync's error against rounds, sources and references, as the paper's Figures 12 and 13 do."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from sync_cases import cases, parser, score, truth_of


def by_rounds(case, count):
    return score(case, rounds=count)[0]


def by_sources(case, count):
    """Sync the sources in separate groups of this size, so that each size sees the same data."""
    names = list(truth_of(case))
    groups = [(names * 2)[start : start + count] for start in range(0, len(names), count)]
    return fmean(score(case, group)[0] for group in groups)


def by_references(case, count):
    """Sync each of three sources alone, with the true records of other sources as references."""
    truth = truth_of(case)
    with tempfile.TemporaryDirectory() as folder:
        references = [Path(folder, f"{name}.json") for name in list(truth)[3 : 3 + count]]
        for path in references:
            records = [{key: value[-1] for key, value in one.items()} for one in truth[path.stem]]
            path.write_text(json.dumps(records), encoding="utf-8")
        return fmean(score(case, [name], references)[0] for name in list(truth)[:3])


PLOTS = {
    "rounds": (by_rounds, (0, 1, 2, 3, 4)),
    "sources": (by_sources, (1, 2, 3, 5, 10)),
    "references for one source": (by_references, (0, 1, 2, 4, 7)),
}


def main():
    options = parser(__doc__)
    options.add_argument("-o", "--output", default="sync.png")
    args = options.parse_args()
    domains = defaultdict(list)
    for case in cases(args, "harsh"):
        domains[case.name.split("-")[0]].append(case)
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    panels = figure.subplots(1, len(PLOTS), sharey=True)
    for panel, (name, (measure, counts)) in zip(panels, PLOTS.items(), strict=True):
        curves = []
        for domain, some in domains.items():
            curves.append([fmean(measure(case, count) for case in some) for count in counts])
            panel.plot(counts, curves[-1], marker="o", label=domain)
        panel.set(xlabel=name, xticks=counts)
        means = map(fmean, zip(*curves, strict=True))
        cells = (f"{count}: {mean:.3f}" for count, mean in zip(counts, means, strict=True))
        print(f"error by {name}: {', '.join(cells)}", flush=True)
    panels[0].set(ylabel="error (harsh scenario)", ylim=(0, None))
    panels[0].legend()
    figure.savefig(args.output, dpi=110)


if __name__ == "__main__":
    main()
