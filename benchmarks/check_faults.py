"""How often ``check`` catches faults planted in the records of the list sites.

    python benchmarks/check_faults.py CASES SCORER [--only TEXT] [-v]

The baseline is what a wrapper extracts from pages 1 and 2, and the run is page 3: other domains
and far less evidence than the scorer's ``check`` suite has. Each fault goes into each well-filled
text field, and counts if it changes a quarter of the records.
"""

import re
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


def scaled(factor):
    def scale(text, number):
        amount = AMOUNT.search(text)
        return text.replace(amount[0], f"{float(amount[0].replace(',', '')) * factor:.2f}", 1)

    return scale


def swapped_day(text, number):
    return re.sub(r"\b(\d\d?)([-/.])(\d\d?)\b(?=\2\d{4}|$)", r"\3\2\1", text, count=1)


# By the values that it applies to: from a value and its record's number, to the broken value.
AMOUNT = re.compile(r"\d[\d,]*(?:\.\d+)?")
TYPED_FAULTS = {
    r"\$\d[\d,]*(?:\.\d\d)?": {
        "times 100": scaled(100),
        "over 100": scaled(0.01),
        "negative": lambda text, number: f"-{text}",
        "currency": lambda text, number: text.replace("$", "€"),
    },
    r"\d\d?([-/.])\d\d?\1\d{4}|\d{4}-\d\d-\d\d": {"day, month": swapped_day},
    r"(?:\d\d?[-/.]\d\d?[-/.]|[A-Z][a-z]+\.? \d\d?, |\d\d? [A-Z][a-z]+ )\d{4}|\d{4}-\d\d-\d\d": {
        "1970": lambda text, number: re.sub(r"\d{4}", "1970", text)
    },
    r"https?://[^/]+/\S+": {
        "relative": lambda text, number: re.sub(r"https?://[^/]+", "", text, count=1),
        "login": lambda text, number: f"https://{text.split('/')[2]}/login?next={number}",
    },
}


def typed_runs(records):
    for name in (name for name in records[0] if name[0] != "_"):
        texts = [one[name] if isinstance(one[name], str) else "" for one in records]
        for form, faults in TYPED_FAULTS.items():
            fits = [re.fullmatch(form, text) is not None for text in texts]
            for kind, fault in faults.items() if fmean(fits) >= 0.9 else ():
                broken = [fault(text, n) if fits[n] else text for n, text in enumerate(texts)]
                yield kind, [{**one, name: new} for one, new in zip(records, broken, strict=True)]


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
        for kind, run in (*broken_runs(later, names), *typed_runs(later)):
            if sum(a != b for a, b in zip(run, later, strict=True)) >= len(later) / 4:
                alarms[kind].append(not baseline.check(run).passed)
                if options.verbose and not alarms[kind][-1]:
                    name = next(k for k in run[0] if [r[k] for r in run] != [r[k] for r in later])
                    print(f"{site.name}: missed {kind} in {name}:", [r[name] for r in later[:3]])
        for name in names[:1]:
            denied = [
                one if n % 20 else {**one, name: "Access Denied"} for n, one in enumerate(later)
            ]
            alarms["denied"].append(not baseline.check(denied).passed)
        steady = Baseline.learn([later * 3] * 3, registry)
        alarms["few"].append(any(one.kind == "count" for one in steady.check(later).failures))
        alarms["copy"].append(any(one.kind == "stale" for one in steady.check(later * 3).notes))
    for kind, raised in alarms.items():
        print(f"{kind:10} {fmean(raised):.3f} of {len(raised)} runs failed the check")


if __name__ == "__main__":
    main()
