"""The sites on which `--fields` is fitted, and which of a page's candidates are right.

Besides the names that the truth has, each site is asked for names that its JSON-LD answers, and
for names that it cannot answer. Each name is also asked with no vocabulary, and with the embedded
data out of sight, so that the general evidence gets its own weight.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from schemafilter import DATA_TYPES
from schemafilter.learning.asked.records import comparable
from schemafilter.pages.embedded.facts import facts_of
from schemafilter.pages.load import PageSource, load_page
from schemafilter.values.labels import split_label

STATED = {
    "product": {
        "name": "name", "brand": "brand.name", "description": "description", "image": "image",
        "rating": "aggregateRating.ratingValue", "review_count": "aggregateRating.reviewCount",
    },
    "article": {"description": "description", "image": "image.url", "category": "articleSection"},
}  # fmt: skip
ABSENT = {
    "product": ["salary", "cuisine", "docket_number", "director", "closing_date"],
    "article": ["sku", "ingredients", "isbn", "engine", "judge", "availability", "floor_size"],
    "recipe": ["sku", "salary", "address", "case_number", "voltage", "phone"],
    "auto": ["isbn", "ingredients", "author", "cuisine"],
    "book": ["salary", "steps", "engine", "tuition"],
    "job": ["sku", "availability", "isbn", "rating", "wingspan"],
    "restaurant": ["sku", "isbn", "availability", "publisher", "horsepower"],
    "court": ["price", "sku", "phone", "brand", "color", "rating", "wingspan"],
    "index": ["price", "isbn", "availability", "engine"],
    "search": ["isbn", "salary", "voltage"],
}
FORGIVEN = 0.3
"""The label of a value that has a word too many or too few."""
GROUPS = {"auto": "swde", "book": "swde", "job": "swde", "restaurant": "swde"}


@dataclass
class Case:
    name: str
    domain: str
    files: list[Path]
    kinds: dict[str, str]
    """For each name, how the benchmark compares its values."""
    truth: dict = field(default_factory=dict)
    """By file name and field name the right values; for a list, all under ""."""

    @property
    def is_list(self):
        return "" in self.truth

    @property
    def site(self):
        """One publisher's sites share their templates, so they are held out together."""
        host = self.name.split("-", 2 if self.domain in GROUPS else 1)[-1]
        parts = [one for one in host.split(".") if len(one) > 3] or [host]
        return parts[-1]

    def pages(self, most=None):
        return [load_page(PageSource(str(file), file)) for file in self.files[:most]]


def cases_in(data):
    for folder in sorted((data / "named").iterdir()):
        truth = json.loads((folder / "truth.json").read_bytes())
        files = sorted((data / truth["folder"] if "folder" in truth else folder).glob("*.html"))
        domain = folder.name.removeprefix("swde-").split("-")[0]
        known = truth.get("pages") or {"": truth["columns"]}
        yield Case(folder.name, domain, files, truth["fields"], known)
    for folder in sorted((data / "singles").glob("index-*")):
        truth = json.loads((folder / "truth.json").read_bytes())
        columns = dict(zip(truth["columns"], zip(*truth["rows"], strict=True), strict=True))
        kinds = dict.fromkeys(columns, "column")
        yield Case(folder.name, "index", [folder / "1.html"], kinds, {"": columns})
    for folder in sorted((data / "lists").iterdir()):
        rows = json.loads((folder / "truth.json").read_bytes()).get("1.html", [])
        if columns := _search_columns(list(zip(*rows, strict=False))):
            kinds = dict.fromkeys(columns, "column")
            yield Case(f"search-{folder.name}", "search", [folder / "1.html"], kinds, {"": columns})


def _search_columns(columns):
    """These columns have no names, so they are model-labelled by their looks.

    A search result opens with its title, and has one long text. Its price is the one that the most
    records have, and of two such the lower.
    """
    texts = [one for one in columns if not any("/" in cell and " " not in cell for cell in one)]
    named = {"title": columns[0]} if texts and texts[0] is columns[0] else {}
    long = [one for one in texts[1:] if sum(map(len, one)) > 100 * len(one)]
    if named and len(long) == 1:
        named["description"] = long[0]
    if prices := _columns_of("price", columns):
        named["price"] = max(prices, key=lambda one: (len(one), -sum(map(_amount, one))))
    if len(dates := _columns_of("date", columns)) == 1:
        named["date"] = dates[0]
    return named


def _columns_of(kind, columns):
    found = ([c for c in one if re.fullmatch(DATA_TYPES[kind], c, re.I)] for one in columns)
    return [one for one in found if len(one) >= 0.8 * len(columns[0])]


def _amount(price):
    return float(comparable(price, "money") or 0)


def stated_truth(case, page):
    """The values that the page's JSON-LD gives for further names."""
    facts = facts_of(page) if case.domain in STATED else {}
    found = {}
    for name, path in STATED.get(case.domain, {}).items():
        for thing in ("Product", "NewsArticle", "Article"):
            if values := facts.get(f"jsonld:{thing}.{path}"):
                found[name] = values[:1]
    return found


def examples_for(name, case, cases):
    """A field's values on the domain's other sites, as a reference table would give them."""
    if case.domain not in (*GROUPS, "court"):
        return []
    others = [one for one in cases if one.domain == case.domain and one.site != case.site]
    truths = [truth.get(name, []) for one in others for truth in one.truth.values()]
    return [split_label(value)[1].strip(": ") for true in truths for value in true[:2]][:30]


def labels_for(kind, true, weighed, form, judge):
    """Return how right each candidate is, from 0 to 1."""
    candidates = weighed.candidates
    if kind == "list":

        def may_be(one):
            return len(true) / 2 <= len(one.items) <= 2 * len(true) and (
                0.5 < len(one.value) / len(" ".join(true)) < 2
            )

        scores = [
            judge("list", true, list(one.items))[0] if may_be(one) else 0 for one in candidates
        ]
        return [(score >= 0.7) * (score / max(scores) if score else 0) ** 12 for score in scores]
    if kind == "day":
        return [any(_is_day(one.value, day) for day in true) for one in candidates]
    if kind == "exact":
        return [one.value in true for one in candidates]
    if form in ("link", "image"):
        bare = {one.partition("//")[2].removeprefix("www.") for one in true}
        return [one.partition("//")[2].removeprefix("www.") in bare for one in weighed.values]
    texts = [split_label(one)[1] if kind == "text" and form != "title" else one for one in true]
    wanted = {comparable(one, form) for one in texts} - {""}
    if kind == "amount" or form in ("money", "number"):
        return [value in wanted for value in weighed.values]
    if kind == "text" and (whole := max(wanted, key=len, default="")) in weighed.values:
        best = {whole}
    else:
        best = wanted

    def is_forgiven(value):
        pairs = (sorted((value, one), key=len) for one in wanted)
        return any(short in long and len(short) >= 0.8 * len(long) for short, long in pairs)

    return [1.0 if value in best else FORGIVEN * is_forgiven(value) for value in weighed.values]


def _is_day(text, day):
    """The month may be a word, in any language."""
    if re.match(r"\d{4}-", text):
        return text.startswith(day)
    year, month, date = map(int, day.split("-"))
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    return numbers in (sorted([year, month, date]), [date, year])
