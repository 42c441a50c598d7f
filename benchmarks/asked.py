"""Scores `--fields` with weights that never saw the site, or the whole domain.

    python benchmarks/asked.py SCORER CASES [PART_OF_A_CASE_NAME...]

The figures are those of `score named`, from its own comparison. To save time each page is weighed
once, and whether it is a list is given; the list itself is still chosen without the truth. The
vocabulary is not fitted, so it stays when a domain is left out, except in the last row.
"""

import gc
import logging
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean
from zlib import crc32

from asked_cases import GROUPS, cases_in
from fit_asked import fit, list_wrapper, shipped_table

from schemafilter import InputError, load_plugins
from schemafilter.learning.asked.assignment import assign_weighed
from schemafilter.learning.asked.evidence import weigh
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence
from schemafilter.learning.asked.remarks import SURE
from schemafilter.learning.asked.study import MOST_RECORDS, fields_for
from schemafilter.tables.typed import typed_records
from schemafilter.wrapper.apply.selecting import Scope

FOLDS = 5


def fold_of(one):
    return crc32(one.site.encode()) % FOLDS


def domain_of(one):
    return GROUPS.get(one.domain, one.domain)


def scopes_of(case, registry):
    pages = case.pages()
    if not case.is_list:
        return [Scope(page) for page in pages]
    try:
        found = list_wrapper(case, pages, registry).read(pages[0]).found
    except InputError:
        return []
    return [Scope(pages[0], one.nodes, one.match.hits) for one in found]


def records_by(fields, scopes, case, registry):
    records = []
    for scope in scopes:
        records.append(record := {"_page": scope.page.name})
        for field in fields:
            values = [hit.value for hit in scope.hits_of(field)]
            record[field.name] = values if field.many else next(iter(values), None)
    is_typed = case.domain in ("product", "article")
    return list(typed_records(records, registry.kinds.values())) if is_typed else records


def outcomes_of(assigned, figures):
    """For each column that has values: whether most are right, and whether it says `Not sure`."""
    for one in assigned:
        if given := figures[f"{one.asked.name}.given"]:
            is_right = 2 * figures[f"{one.asked.name}.right"] >= given
            chances = [answer.probability for answer in one.answers if answer]
            is_doubted = fmean(chances or [0]) < SURE
            yield f"{'right' if is_right else 'wrong'}_{'doubted' if is_doubted else 'silent'}"


def main(data, wanted):
    from suites.named import tally, totals

    logging.disable(logging.WARNING)
    registry, table = load_plugins(), shipped_table()
    vocabularies, fitted = list(registry.vocabularies.values()), {}

    def without(part_of, case):
        if (key := part_of(case)) not in fitted:
            fitted[key] = fit(table, lambda question: part_of(question) != key)
        return fitted[key]

    ways = {
        "site left out": (fold_of, vocabularies),
        "domain left out": (domain_of, vocabularies),
        "domain left out, no vocabulary": (domain_of, []),
    }
    figures, outcomes = {way: {} for way in ways}, {way: Counter() for way in ways}
    for case in cases_in(data):
        folder = data / "named" / case.name
        if not folder.is_dir() or not any(part in case.name for part in wanted or [""]):
            continue
        scopes = scopes_of(case, registry)
        evidence = list(map(RecordEvidence, scopes[:: len(scopes) // MOST_RECORDS + 1]))
        weighed = {}
        for way, (part_of, known) in ways.items():
            if bool(known) not in weighed:
                names = [AskedName(name, known, registry.kinds) for name in case.kinds]
                weighed[bool(known)] = {name: weigh(name, evidence) for name in names}
            fields = assigned = []
            if evidence:
                assigned = assign_weighed(weighed[bool(known)], evidence, without(part_of, case))
                fields = fields_for(assigned, evidence, [])
            figures[way][case.name] = tally(folder, records_by(fields, scopes, case, registry))
            outcomes[way].update(outcomes_of(assigned, figures[way][case.name]))
        gc.collect()
    for way, by_case in figures.items():
        print(f"{way}:", *(f"{name}={one:.3f}" for name, one in totals(by_case).items()))
        print("  columns:", *(f"{one}={count}" for one, count in sorted(outcomes[way].items())))
    return figures


if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    main(Path(sys.argv[2]), sys.argv[3:])
