"""How often ``check`` catches faults planted in the records of the list sites.

    python benchmarks/check_faults.py CASES SCORER [--only TEXT] [-v]

The baseline is what a wrapper extracts from pages 1 and 2, and the run is page 3: other domains
and far less evidence than the scorer's ``check`` suite has. Each fault goes into each well-filled
text field, and counts if it changes a quarter of the records.
"""

from collections import defaultdict
from statistics import fmean

from redesign import parse_options, well_extracted_sites

from schemafilter import Baseline, load_plugins


def garbled(text):
    return text.replace(" ", "\xa0", 1).encode().decode("latin-1")


# From a value, its record's number and the next column's value, to the broken value.
FAULTS = {
    "emptied": lambda text, number, other: None,
    "thinned": lambda text, number, other: text if number % 2 else None,
    "markup": lambda text, number, other: text if number % 3 else f"<b>{text}</b>",
    "mojibake": lambda text, number, other: garbled(text),
    "labelled": lambda text, number, other: f"Detail: {text}",
    "merged": lambda text, number, other: f"{text} {other}",
    "copied": lambda text, number, other: other,
    "one word": lambda text, number, other: text.split(" ")[0],
    "halved": lambda text, number, other: text[: len(text) // 2],
}


def broken_runs(records, names):
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        for kind, fault in FAULTS.items():
            if name != other or kind not in ("merged", "copied"):
                values = [
                    fault(one[name] or "", n, one[other] or "") for n, one in enumerate(records)
                ]
                yield kind, [{**one, name: new} for one, new in zip(records, values, strict=True)]
        yield "constant", [{**one, name: records[0][name]} for one in records]
        yield "swapped", [{**one, name: one[other], other: one[name]} for one in records]
    yield "repeated", [records[number % 3] for number in range(len(records))]


def main():
    options = parse_options(__doc__)
    registry, alarms = load_plugins(), defaultdict(list)
    for site, wrapper, later in well_extracted_sites(options, registry):
        baseline = Baseline.from_json(wrapper.data.expects, registry)
        verdict = baseline.check(later)
        alarms["sound"].append(not verdict.passed)
        if not verdict.passed:
            if options.verbose:
                print(site.name, verdict, sep="\n")
            continue
        names = [
            field.name
            for field in wrapper.data.fields
            if field.kind == "text" and not field.many and field.fill >= 0.9
        ]
        for kind, run in broken_runs(later, names):
            if sum(a != b for a, b in zip(run, later, strict=True)) >= len(later) / 4:
                alarms[kind].append(not baseline.check(run).passed)
    for kind, raised in alarms.items():
        print(f"{kind:10} {fmean(raised):.3f} of {len(raised)} runs failed the check")


if __name__ == "__main__":
    main()
