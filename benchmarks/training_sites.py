"""The sites that the shipped model is fitted on: the benchmark's, and those derived from them.

A derived site is in the fold of the site that it comes from.
"""

import json
import random
import re
from copy import deepcopy

import small_sites
from lxml import html

from schemafilter import facts_of, load_plugins, parse_page
from schemafilter.learning.examples.agreement import letters
from schemafilter.learning.lifting import Lifting
from schemafilter.pages.addresses import address_in
from schemafilter.pages.attributes import LARGEST_SOURCE
from schemafilter.pages.nodes import BODY
from schemafilter.training.sites import Site

SMALL_SITES = 1700
STATED = {
    "image": ["meta:og:image"],
    "description": [f"jsonld:{kind}.description" for kind in ("Product", "Recipe", "Event")],
    "sku": ["jsonld:Product.sku"],
    "brand": ["jsonld:Product.brand.name"],
    "availability": ["jsonld:Product.offers.availability"],
    "rating": [f"jsonld:{kind}.aggregateRating.ratingValue" for kind in ("Product", "Recipe")],
    "author": ["jsonld:Recipe.author.name"],
    "servings": ["jsonld:Recipe.recipeYield"],
    "total_time": ["jsonld:Recipe.totalTime"],
    "date_modified": ["meta:article:modified_time", "jsonld:NewsArticle.dateModified"],
    "category": ["meta:article:section"],
}
"""Labels that cost nothing: what a page's own markup says of it."""
FOREIGN = "ingredients steps sku bedrooms salary doors_open mileage isbn replies wingspan".split()
"""A page that has no such word is taken to lack the column."""


def firm_of(case):
    """The hosts of one firm, such as news.example.com and example.co.uk, are one group."""
    host = (
        re.sub(r"^[a-z_]+-", "", case.name.removeprefix("swde-"))
        if case.parent.name not in ("lists", "recipes")
        else case.name
    )
    labels = host.lower().split(".")
    while len(labels) > 1 and len(labels[-1]) <= 3:
        labels.pop()
    return labels[-1]


def truth_of(case):
    return json.loads((case / "truth.json").read_text("utf-8"))


def sites_in(data, scratch):
    """Yield a job for each benchmark case. Called, it returns the case's sites."""
    for suite, read in (
        ("wild", _wild),
        ("singles", _singles),
        ("lists", _lists),
        ("named", _named),
        ("recipes", _recipes),
    ):
        for case in sorted((data / suite).iterdir()):
            yield read, case, scratch / suite / case.name
    for seed in range(SMALL_SITES):
        yield _small, seed, scratch / "small" / str(seed)


def _saved(folder, pages):
    folder.mkdir(parents=True, exist_ok=True)
    for number, page in enumerate(pages, 1):
        (folder / f"{number}.html").write_text(page, "utf-8")
    return folder


def _small(seed, folder):
    pages = small_sites.KINDS[seed % len(small_sites.KINDS)](seed)
    rows = [{"_page": f"{n}.html", **row} for n, (_, found) in enumerate(pages, 1) for row in found]
    yield Site(
        _saved(folder, [page for page, _ in pages]), rows, f"small {seed}", 0.5, is_derived=True
    )


def _singles(case, _folder):
    truth = truth_of(case)
    names = ["title" if name == "name" else name for name in truth["columns"]]
    rows = [
        {name: cell for name, cell in zip(names, row, strict=True) if cell} for row in truth["rows"]
    ]
    yield Site(case, rows, firm_of(case), names_all=False)
    if len(list(case.iterdir())) > 2:  # It has its style sheets.
        yield Site(case, rows, firm_of(case), names_all=False, is_derived=True, visual="on")


def _lists(case, folder):
    """Their columns have no names. One page alone and two together are each a site."""
    truth = truth_of(case)
    for number, names in enumerate((list(truth)[:2], list(truth)[2:])):
        (pages := folder / str(number)).mkdir(parents=True, exist_ok=True)
        for name in names:
            (pages / name).write_bytes((case / name).read_bytes())
        rows = [
            {"_page": name} | {f"field_{k}": cell or None for k, cell in enumerate(row)}
            for name in names
            for row in truth[name]
        ]
        yield Site(pages, rows, firm_of(case), 0.5, names_all=False)


def _recipes(case, _folder):
    rows = [
        {"_page": page, **row, "title": row["title"][0]} for page, row in truth_of(case).items()
    ]
    yield Site(case, rows, firm_of(case), names_all=False)


def _named(case, _folder):
    truth = truth_of(case)
    folder = case.parent.parent / truth["folder"] if "folder" in truth else case
    if "columns" in truth:
        columns = truth["columns"]
        if len({len(cells) for cells in columns.values()}) == 1:
            rows = [
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            ]
            yield Site(folder, rows, firm_of(case), 0.5, names_all=False)
        return

    def cell(name, found):
        if truth["fields"][name] == "list" or not found:
            return found or None
        return found[0] if truth.get("typed") and name != "author" else ", ".join(found)

    rows = [
        {"_page": page} | {n: cell(n, found[n]) for n in truth["fields"]}
        for page, found in truth["pages"].items()
    ]
    yield Site(folder, rows, firm_of(case), names_all=False)


def _wild(case, folder):
    truth, chance = truth_of(case), random.Random(case.name)
    text = (case / "1.html").read_text("utf-8")
    absent = [
        *truth["absent"],
        *(n for n in chance.sample(FOREIGN, 1) if n[:5] not in text.lower()),
    ]
    absent = [
        name
        for name in absent
        if name not in truth["columns"] and (name in truth["absent"] or chance.random() < 0.3)
    ]
    rows = [
        dict(zip(truth["columns"], (cell or None for cell in row), strict=True))
        | dict.fromkeys(absent)
        for row in truth["rows"]
    ]
    root = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8"))
    if truth["shape"] == "page":
        rows = [_stated(text, case) | rows[0]]
        derived = _page_variants(root, rows, chance)
    else:
        derived = _list_variants(root, truth["label"].split(" | ")[2], rows, chance)
    derived = list(derived)  # It also adds the pictures to the rows.
    yield Site(case, rows, firm_of(case))
    address = "".join(re.findall(r"<!-- saved from url=.*?-->", text[:2000])[:1])
    for number, (page, its_rows) in enumerate(derived):
        markup = address + html.tostring(page, encoding="unicode")
        yield Site(
            _saved(folder / str(number), [markup]), its_rows, firm_of(case), 0.4, is_derived=True
        )


def _stated(text, case):
    page = parse_page(text)
    facts = facts_of(page)
    row = {
        n: found[0]
        for n, places in STATED.items()
        if (found := [v for p in places for v in facts.get(p, ())])
    }
    if case.name.startswith(("article", "documentation")):
        lifting = Lifting([page], load_plugins())
        row.update(("body", node.get(BODY)) for node in lifting.bodies())
    return row | ({"url": page.address} if page.address else {})


def _without_data(root, *, keeps_meta=False):
    root = deepcopy(root)
    for element in root.xpath("//script | //style" + " | //meta | //link" * (not keeps_meta)):
        element.drop_tree()
    return root


def _keep_only(root, kept, chance):
    """Take away all that is not in or around the kept elements. At times the classes go too."""
    around = {above for element in kept for above in element.iterancestors()}
    for element in [child for above in around for child in above]:
        if element not in around and element not in kept and element.tag not in ("head", "thead"):
            element.tail = None
            element.drop_tree()
    if chance.random() < 0.3:
        for element in root.iter("*"):
            for name in ("class", "id", "itemprop"):
                element.attrib.pop(name, None)
    return root


def _page_variants(root, rows, chance):
    """The page without its embedded data, or only the part of it that shows the values."""
    rows = [{name: cell for name, cell in rows[0].items() if name not in ("image", "url")}]
    has_data, root = bool(root.xpath("//script[@type='application/ld+json']")), _without_data(root)
    if has_data and chance.random() < 0.3:
        yield root, rows
    elif heading := root.xpath("//h1")[:1]:
        cells = [cell if isinstance(cell, str) else cell[-1] for cell in rows[0].values() if cell]
        whole = letters(root.text_content())
        shown = [key for key in (letters(cell)[:40] for cell in cells) if key in whole]
        for above in heading[0].iterancestors():
            text = letters(above.text_content())
            if sum(key in text for key in shown) >= max(2, 0.6 * len(shown)):
                if above.tag not in ("body", "html"):
                    yield _keep_only(root, {above}, chance), rows
                return


def _list_variants(root, selector, rows, chance):
    """The list cut to a few records, on the whole page or alone, or moved into a script."""
    root = _without_data(root, keeps_meta=chance.random() < 0.5)
    try:
        records = (
            root.xpath(selector) if selector.startswith(("/", "(")) else root.cssselect(selector)
        )
    except Exception:  # A selector that only the labeller's tool understands.
        return
    if len(records) != len(rows) or len(rows) < 4:
        return
    images = [
        next(filter(None, (address_in(i, LARGEST_SOURCE) for i in r.iter("img"))), None)
        for r in records
    ]
    if len(set(images)) > 0.7 * len(rows) and "text" not in rows[0]:
        for row, image in zip(rows, images, strict=True):
            row.setdefault("image", image)
    count, way = chance.randint(3, min(8, len(rows))), chance.random()
    for record in records[count if way > 0.12 else 0 :]:
        record.drop_tree()
    if way <= 0.12:
        filled = [{name: cell for name, cell in row.items() if cell} for row in rows[:25]]
        script = html.fragment_fromstring(small_sites.as_script(filled, chance), create_parent=True)
        root.body.append(script)
        yield _keep_only(root, {script, *root.xpath("//h1 | //nav | //footer")}, chance), rows[:25]
    elif way < 0.35:
        yield root, rows[:count]
    else:
        headers = [
            row
            for above in records[0].iterancestors("table")
            for row in above.xpath(".//tr[th]")[:1]
        ]
        yield (
            _keep_only(root, {*records[:count], *headers, *root.xpath("//h1")[:1]}, chance),
            rows[:count],
        )
