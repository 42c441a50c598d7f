"""Shows the names that fields get, so that they can be judged.

    python benchmarks/names.py CASES SCORER_FOLDER

For `lists` it counts the last-resort names. For `details` it prints the field that holds each true
attribute, and whether its name has one of the words that are accepted for that attribute below.
Those words are model-labelled.
"""

import json
import re
import sys
from pathlib import Path

import schemafilter

ACCEPTED = {
    "address": "address street",
    "author": "author",
    "company": "company employer",
    "cuisine": "cuisine",
    "date_posted": "date posted",
    "engine": "engine",
    "fuel_economy": "mpg fuel mileage",
    "isbn_13": "isbn",
    "location": "location place",
    "model": "title name model",
    "name": "title name",
    "phone": "phone",
    "price": "price msrp",
    "publication_date": "date published",
    "publisher": "publisher vendor",
    "title": "title name",
}
LAST_RESORT = re.compile(r"field_\d+|items(_\d+)?")


def last_resort_share(cases):
    names = [
        field.name
        for case in sorted(Path(cases, "lists").iterdir())
        for top in schemafilter.learn(sorted(case.glob("*.html"))[:2], visual="off").data.fields
        for field in top.walk()
    ]
    return sum(bool(LAST_RESORT.fullmatch(name)) for name in names), len(names)


def attribute_names(cases):
    from suites.details import one_per_page, page_f1, paths

    for case in sorted(Path(cases, "details").iterdir()):
        pages = sorted(case.glob("*.html"))[:5]
        wrapper = schemafilter.learn(pages, visual="off", records="page")
        records = one_per_page({page.name: wrapper.extract(page) for page in pages})
        truth = json.loads((case / "truth.json").read_text("utf-8"))
        for attribute in truth[pages[0].name]:
            wanted = {page: truth[page][attribute] for page in records}
            scores = {
                path: page_f1(wanted, records, path, list(records)) for path in paths(records)
            }
            best = max(scores, key=scores.get)
            yield case.name, attribute, best if scores[best] else "(not found)"


def main(cases, scorer):
    sys.path.insert(0, scorer)
    verdicts = []
    for site, attribute, name in attribute_names(cases):
        verdicts.append(any(word in name for word in ACCEPTED[attribute].split()))
        print(f"{site:24}{attribute:18}{name:36}{'' if verdicts[-1] else 'no'}")
    print(f"details: {sum(verdicts)} of {len(verdicts)} attributes have a telling name")
    print("lists: {} of {} fields have a last-resort name".format(*last_resort_share(cases)))


if __name__ == "__main__":
    main(*sys.argv[1:])
