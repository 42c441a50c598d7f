"""The cases that decisions are fitted on: real sites, harder variants of them, and small ones.

There are few real sites, and on most the main list is also the largest thing. So each gives
variants in which that list is short, is only links or has none, lies in sections, or has no
telling markup.
"""

import copy
import hashlib
import json
import random
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from fitting import ASIDE, is_set_aside
from lxml import etree
from small_sites import Site, detail_site, list_site

from schemafilter import Page, parse_page
from schemafilter.pages.load import PageSource, load_page

SMALL_SITES = 60
TITLES = Path(__file__).with_name("tables") / "titles.json"
"""Model-labelled: for the result lists whose title is not the truth's first column, which it is."""
LANDMARKS = ("nav", "header", "footer", "aside", "main")


@dataclass
class Case:
    site: str
    name: str
    """A name that starts with "real" is a site as it was saved."""
    pages: list[Page]
    rows: list[list[str]] | None = None
    """The main list's cells on all the pages, or None if each page is one record."""
    titles: list[str] = field(default_factory=list)
    facts: list[list[str]] = field(default_factory=list)
    """For pages that are one record each, every known field's values."""


def anonymous(site):
    return hashlib.sha256(site.encode()).hexdigest()[:8] + ASIDE * is_set_aside(site)


def real_cases(data, pattern="*/*"):
    for folder in sorted(Path(data).glob(f"{pattern}/truth.json")):
        folder, truth = folder.parent, json.loads(folder.read_bytes())
        suite, site, paths = (
            folder.parent.name,
            anonymous(folder.name),
            sorted(folder.glob("*.html")),
        )
        if suite == "singles":
            names = [at for at, name in enumerate(truth["columns"]) if name in ("name", "title")]
            titles = [row[at] for at in names for row in truth["rows"]]
            yield Case(site, "real-single", _load(paths), truth["rows"], titles)
        elif suite == "lists":
            at = json.loads(TITLES.read_bytes()).get(site, 0)
            for name, some in (("real-result", paths[2:]), ("real-results", paths[:2])):
                rows = [row for path in some for row in truth[path.name]]
                yield Case(site, name, _load(some), rows, [row[at] for row in rows])
        elif suite in ("details", "recipes") or (suite == "named" and paths):
            truth = truth.get("pages", truth)
            for count in sorted({1, min(2, len(paths)), min(5, len(paths))}):
                known = [truth[path.name] for path in paths[:count]]
                facts = {key: [v for page in known for v in page[key]] for key in known[0]}
                titles = next(
                    (facts[key] for key in ("title", "name", "model") if key in facts), []
                )
                pages = _load(paths[:count])
                yield Case(site, f"real-{suite}-{count}", pages, None, titles, [*facts.values()])


def small_cases():
    """Several seeds share a site's name, so that together they weigh less than the real sites."""
    for seed in range(SMALL_SITES):
        for count in (1, 2):
            pages, rows = zip(*list_site(seed)[:count], strict=True)
            rows = [row for on_page in rows for row in on_page]
            titles = [row[0] for row in rows]
            yield Case(f"list{seed % 40}", f"small-{seed}-{count}", _parse(pages), rows, titles)
        for count in (1, 2 + seed % 2):
            pages, facts = zip(*detail_site(seed)[:count], strict=True)
            facts = [list(values) for values in zip(*facts, strict=True)]
            name = f"small-{seed}-{count}"
            yield Case(f"page{seed % 30}", name, _parse(pages), None, facts[0], facts)


def variants(case, records):
    """Yield harder forms of a page with a list. ``records`` are the elements of each record."""
    [page] = case.pages
    chance = random.Random(case.site)
    numbers = {element: number for number, element in enumerate(page.root.iter())}
    unmarked = chance.choice([(_shorten, _unmark), (_bare, _unmark)])
    for edits in [(_shorten,), (_bare,), (_into_sections,), unmarked, (_unlink,)]:
        root = copy.deepcopy(page.root)
        elements = list(root.iter())
        kept = [[elements[numbers[one]] for one in record] for record in records]
        for edit in edits:
            kept = kept and edit(root, kept, chance)
        rows = [[" ".join(" ".join(one.itertext()) for one in record)] for record in kept]
        if len(rows) > 2:
            name = "".join(edit.__name__ for edit in edits).strip("_")
            yield Case(case.site, name, [Page(page.name, root, page.url, page.path)], rows)


def as_catalogue(case):
    """Give each page of a list a heading and an introduction of its own, as in a catalogue."""
    site, pages = Site(case.site + case.name), []
    has_introduction = site.chance(0.5)
    for page in case.pages:
        root = copy.deepcopy(page.root)
        heading = root.find(".//h1")
        if heading is None:
            root.find("body").insert(0, heading := etree.Element("h1"))
        heading[:], heading.text = [], site.name()
        if has_introduction:
            heading.addnext(introduction := etree.Element("p"))
            introduction.text = site.value("summary")
        pages.append(Page(page.name, root, page.url, page.path))
    return Case(case.site, f"{case.name}-catalogue".removeprefix("real-"), pages, case.rows)


def _shorten(root, records, chance, most=6):
    count = chance.randint(3, most)
    for element in (one for record in records[count:] for one in record):
        element.getparent().remove(element)
    return records[:count]


def _bare(root, records, chance):
    """Leave of each record only its link."""
    kept = []
    for first, *others in _shorten(root, records, chance, 25):
        links = [a for one in (first, *others) for a in one.iter("a") if a.get("href")]
        named = [(a.get("href"), " ".join("".join(a.itertext()).split())) for a in links]
        address, text = max(named, key=lambda link: len(link[1]), default=("", ""))
        if not any(map(str.isalpha, text)) or first.tag == "a":
            return []
        for other in others:
            other.getparent().remove(other)
        first[:], first.text = [], None
        holder = etree.SubElement(first, "td") if first.tag == "tr" else first
        etree.SubElement(holder, "a", href=address).text = text
        kept.append([first])
    return kept if len({"".join(one.itertext()) for [one] in kept}) > len(kept) / 2 else []


def _unlink(root, records, chance):
    """As a timetable or a price list, whose rows lead nowhere."""
    texts = ["".join(text for one in record for text in one.itertext()) for record in records]
    links = [link for record in records for one in record for link in one.iter("a")]
    if sum(map(len, texts)) < 1.5 * sum(len("".join(link.itertext())) for link in links):
        return []  # It has little but its links.
    for link in links:
        link.tag = "span"
        link.attrib.pop("href", None)
    return records


def _into_sections(root, records, chance):
    records = _shorten(root, records, chance, 30)
    holder = records[0][0].getparent()
    if len(records) < 8 or records[0][0].tag == "tr" or holder.tag == "body":
        return []
    cuts = [0, *sorted(chance.sample(range(2, len(records) - 1, 2), 2)), len(records)]
    for name, start, end in zip(("North", "East", "West"), cuts, cuts[1:], strict=False):
        section = etree.Element("div", {"class": "part"})
        etree.SubElement(section, "h2").text = name
        inner = etree.SubElement(section, holder.tag, {"class": holder.get("class", "")})
        inner.extend(one for record in records[start:end] for one in record)
        holder.addprevious(section)
    return records


def _unmark(root, records, chance):
    """As a site whose class names are generated, or in another language."""
    etree.strip_elements(root, "style", "link", with_tail=False)
    for element in root.iter(etree.Element):
        element.tag = "div" if element.tag in LANDMARKS else element.tag
        element.attrib.pop("role", None)
        for name in {"class", "id"} & set(element.attrib):
            element.set(name, element.get(name).translate(_SCRAMBLED))
    return records


_SCRAMBLED = str.maketrans("aeiounrs", "eiouarsn")


def _load(paths):
    return [load_page(PageSource(path.name, path)) for path in paths]


def _parse(pages):
    return [parse_page(html, name=f"{number}.html") for number, html in enumerate(pages)]


def words(text):
    """An address is one word."""
    if re.match("https?://", text):
        return {re.sub(r"^\w+://(?:www\.)?|#.*|\W", "", unquote(text)).casefold()}
    return set(re.findall(r"[^\W\d_]+|\d+", text.casefold()))
