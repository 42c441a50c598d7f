"""The filtration paper's recall and precision (its sections 5.2 and 5.3), on the planted faults.

    python benchmarks/filtration.py CASES SCORER [--visual on] [-v]

A type is flagged when a change names it, and faulty when the fault was planted in it. As in the
paper, a site scores 1 where nothing is faulty or flagged, and the figures are means over sites.
The scorer's share of repaired trees, and of trees that a second cleaning leaves alone, come too.
"""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from schemafilter import Context, Kind, load_plugins
from schemafilter.browser.boxes import add_boxes
from schemafilter.plugin.running import inducer, run_passes
from schemafilter.schema.treefile import read_tree


def addresses(schema_type):
    return frozenset((each.origin["page"], each.origin["xpath"]) for each in schema_type.instances)


def run_case(tree_file, groups, registry, visual):
    """Return where each true group went, the tallies, and whether a second run changes nothing."""
    source = read_tree(tree_file)
    add_boxes(source.pages, visual)
    truth = [frozenset(map(tuple, group)) for group in groups]
    given = {child.id: addresses(child) for child in source.root.children}
    sets = {child.id for child in source.root.children if child.kind is Kind.SET}
    context = Context([source], registry, inducer(registry))
    changes = run_passes(context, None, "source")

    named = {name for change in changes for name in change.types}
    made = {addresses(child) for child in source.root.children if child.kind is Kind.SET}
    tallies = {
        "sets": ({name for name in sets if given[name] not in truth}, named & sets),
        "non-sets": ({truth[0]}, made) if not sets else (set(), set()),
    }
    type_of = {address: child.id for child in source.root.children for address in addresses(child)}
    found = [[type_of.get(tuple(address)) for address in group] for group in groups]
    return found, tallies, changes, not run_passes(context, None, "source")


def recall_and_precision(faulty, flagged):
    if not faulty or not flagged:
        return (float(faulty == flagged),) * 2
    return len(faulty & flagged) / len(faulty), len(faulty & flagged) / len(flagged)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("scorer", help="the folder that holds the scorer's suites")
    parser.add_argument("--visual", choices=["on", "off"], default="off")
    parser.add_argument("-v", action="store_true", help="show each tree that was not repaired")
    args = parser.parse_args()
    sys.path.insert(0, args.scorer)
    from suites.clean import is_repaired

    registry = load_plugins()
    shares, measures = defaultdict(list), defaultdict(list)
    for truth_file in sorted(args.cases.glob("clean/*/truth.json")):
        site = defaultdict(lambda: (set(), set()))
        for fault, groups in json.loads(truth_file.read_bytes()).items():
            tree_file = truth_file.with_name(f"{fault}.json")
            found, tallies, changes, stable = run_case(tree_file, groups, registry, args.visual)
            shares[fault].append(is_repaired(found, fault))
            shares["unchanged by a second run"].append(stable)
            if args.v and not (shares[fault][-1] and stable):
                print(
                    truth_file.parent.name,
                    fault,
                    *(" ".join(member) for member in found),
                    sep=" | ",
                )
                print(*(f"    {change.action}: {change.reason}\n" for change in changes), end="")
            for step, pair in tallies.items():
                for total, some in zip(site[step], pair, strict=True):
                    total.update((fault, member) for member in some)
        for step, (faulty, flagged) in site.items():
            measures[step].append(recall_and_precision(faulty, flagged))
    for name, results in shares.items():
        print(f"{name}: {fmean(results):.3f} ({sum(results)} of {len(results)})")
    for step, pairs in measures.items():
        recall, precision = map(fmean, zip(*pairs, strict=True))
        print(f"{step}: recall {recall:.3f}, precision {precision:.3f}")


if __name__ == "__main__":
    main()
