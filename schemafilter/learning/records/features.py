"""The features of the sets, and of the pages as a whole. None of them knows a language."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from math import log1p
from statistics import fmean, median
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import numpy as np

from schemafilter.classify.forest import Measures
from schemafilter.classify.words import Bags, Floats, hash_of, hashed
from schemafilter.learning.page_index import (
    BIT,
    TALLIES,
    PageIndex,
    hashed_names,
    index_of,
    names_of,
)
from schemafilter.learning.records.regions import ORIGINS, Region
from schemafilter.pages.nodes import COUNT, FACT, HEADINGS, TYPE, Node
from schemafilter.pages.page import Page

if TYPE_CHECKING:
    from schemafilter.plugin.parts import Feature

MOST_TEXTS, MOST_NODES = 40, 60
"""A record is read no further."""
PARAGRAPH = 100
"""Characters."""
NEAR_HEADING = 25
"""In texts: so far below its heading, a page says what it is."""

_LABELLING = BIT["label"] | BIT["bold"]


@dataclass(frozen=True)
class SetTable:
    """All that the models need to know of one site's sets. It holds no page."""

    words: Bags
    measures: Measures
    inside: Floats
    """At ``[i, j]``, the share of set j's text that is in set i."""
    page_words: Bags
    """Two bags: what the pages say of themselves, and all their classes and short texts."""
    page_measures: dict[str, float]


def measure_sets(regions: Sequence[Region], features: Sequence[Feature]) -> SetTable:
    """``features`` are the registered ones of regions."""
    pages = regions[0].pages
    rows = [
        _measures_of(region)
        | {f.name: None if region.address else f.measure(region) for f in features}
        for region in regions
    ]
    measures = Measures.of(rows)
    words = Bags.of([set(_words_of(region)) for region in regions], measures.rows, measures.names)
    page_words = Bags.of([set(own_words(pages[0])), set(_all_words(pages[0]))])
    _columns_of.cache_clear()
    return SetTable(words, measures, _inside(regions), page_words, _page_measures(pages))


def _texts_of(region: Region) -> Iterator[Sequence[Node]]:
    for record in region.examples:
        if region.address:
            yield list(islice((n for n in record.nodes[0].walk() if n.is_text), MOST_TEXTS))
        else:
            start, end = (index := index_of(record.page)).span(record.nodes)
            yield index.texts[start : min(end, start + MOST_TEXTS)]


@lru_cache(maxsize=64)
def _columns_of(region: Region) -> list[list[str]]:
    """A rough table: the texts that have the same markup, and the same turn among those."""
    columns: dict[Hashable, list[str]] = defaultdict(list)
    for texts in _texts_of(region):
        seen: Counter[Hashable] = Counter()
        for text in texts:
            markup = text.parent and (text.parent.tag, text.parent.roles)
            seen[markup] += 1
            columns[markup, seen[markup]].append(text.text)
    return list(columns.values())


def _measures_of(region: Region) -> dict[str, float | None]:
    records, sizes, first = region.records, region.sizes, region.records[0].nodes[0]
    index, columns, examples = index_of(records[0].page), _columns_of(region), len(region.examples)
    usual = [column for column in columns if 2 * len(column) > examples]
    texts = [text for column in columns for text in column]
    holders = {record.nodes[0].parent for record in records}
    siblings = [node for holder in holders if holder for node in holder.children]
    here = [
        span for r, span in zip(records, region.spans, strict=True) if r.page is records[0].page
    ]
    start, end = here[0][0], here[-1][1]
    held = sum(index.chars(*span) for span in here)
    heading = index.heading
    on_pages = Counter(text for text, _ in {(r.text, r.page) for r in region.examples})
    shown = {text.text for text in index.texts} if region.address else set(texts)
    counts = [stop - begin for begin, stop in region.spans]
    return {
        **{f"from_{origin}": origin in region.origins for origin in ORIGINS},
        "record_count": log1p(int(first.get(COUNT) or 0) or len(records) / len(region.pages)),
        "amount_of_data": log1p(region.content / len(region.pages)),
        "record_size": log1p(median(sizes)),
        "smallest_record": log1p(min(sizes)) - log1p(median(sizes)),
        "largest_record": log1p(max(sizes)) - log1p(median(sizes)),
        "uneven_sizes": float(np.log1p(sizes).std()),
        "texts_per_record": log1p(median(counts)),
        "uneven_texts": float(np.log1p(counts).std()),
        "fewest_texts": min(counts) / (median(counts) or 1),
        "varying_fields": log1p(sum(2 * len(set(column)) > len(column) for column in usual)),
        "fixed_fields": log1p(sum(len(set(column)) == 1 for column in usual)),
        "regular_fields": 2 * sum(map(len, usual)) / (len(texts) or 1),
        "distinct_records": 2 * len({record.text for record in region.examples}) / examples,
        "longest_field": log1p(max((median(map(len, column)) for column in usual), default=0)),
        "share_of_the_text": 4 * held / (index.chars(0, len(index.texts)) or 1),
        "share_of_its_stretch": 2 * held / (index.chars(start, max(start, end)) or 1),
        "share_of_its_siblings": 2 * sum(len(r.nodes) for r in records) / (len(siblings) or 1),
        "namesakes_left_out": log1p(
            max(0, sum(n.tag == first.tag for n in siblings) - len(records))
        ),
        "look_alikes_left_out": log1p(max(0, index.looks[first.tag, first.roles] - len(here))),
        "containers": log1p(len(holders) / len(region.pages)),
        "kinds_of_markup": log1p(len({record.nodes[0].roles for record in region.examples})),
        "depth": log1p(sum(1 for _ in first.ancestors())),
        "text_before": log1p(index.chars(0, start)),
        "text_after": log1p(index.chars(end, len(index.texts))),
        "text_from_the_heading": signed_log(_chars_between(index, heading, start))
        if heading
        else None,
        "in_main_part": 2 * index.furniture.worth(first),
        "hidden": fmean(
            bool(index_of(r.page).within.get(r.nodes[0], 0) & BIT["hidden"])
            for r in region.examples
        ),
        "in_an_article": bool(index.within.get(first.parent, 0) & BIT["article"]),
        "has_headers": first.is_grid_row,
        "on_every_page": len({record.page for record in records}) / len(region.pages),
        "same_on_all_pages": fmean(n > 1 for n in on_pages.values())
        if len(region.pages) > 1
        else None,
        "shown_on_the_page": 2 * fmean([text in shown for text in texts] or [0]),
        **_openings(region, heading),
        **_against_the_rest(index, here),
    }


def _openings(region: Region, heading: Node | None) -> dict[str, float | None]:
    """A page's own facts open with a label, the same on each page. Posts repeat its heading."""
    firsts = [
        (texts[0], index_of(record.page), len(texts))
        for record, texts in zip(region.examples, _texts_of(region), strict=True)
        if texts
    ]
    pairs = (
        count == 2 and (text.text.endswith(":") or bool(index.within.get(text, 0) & _LABELLING))
        for text, index, count in firsts
    )
    pages = Counter(said for said, _ in {(text.text, index) for text, index, _ in firsts})
    return {
        "labelled_pairs": 2 * sum(pairs) / (len(firsts) or 1),
        "opening_length": log1p(median([len(text.text) for text, _, _ in firsts] or [0])),
        "opens_alike_on_all_pages": fmean([count > 1 for count in pages.values()] or [0])
        if len(region.pages) > 1
        else None,
        "repeats_the_heading": 2 * fmean(heading.text in r.text for r in region.examples)
        if heading
        else None,
    }


def _against_the_rest(
    index: PageIndex, spans: Sequence[tuple[int, int]]
) -> dict[str, float | None]:
    """A page that is one record has its prose, its day or its price outside any list."""
    top = index.end[index.heading] if index.heading else 0
    bottom = min(len(index.texts), top + NEAR_HEADING)
    near = [(max(a, top), min(b, bottom)) for a, b in spans if a < bottom and top < b]
    inside = np.sum([index.tally(*span) for span in spans], axis=0)
    outside = np.subtract(index.tally(0, len(index.texts)), inside).clip(0)
    taken = np.sum([index.tally(*span) for span in near], axis=0)
    beside = np.subtract(index.tally(top, bottom), taken).clip(0)
    found: dict[str, float | None] = {}
    for name, held, left, close in zip(TALLIES, inside, outside, beside, strict=True):
        found |= {
            f"share_of_the_{name}": 4 * held / (held + left) if held + left else None,
            f"{name}_per_record": log1p(held / len(spans)),
            f"{name}_outside": log1p(left),
            f"{name}_at_the_heading": log1p(close),
        }
    return found


def _chars_between(index: PageIndex, heading: Node, place: int) -> int:
    end = index.end[heading]
    return index.chars(end, place) if place >= end else -index.chars(place, end)


def signed_log(number: float) -> float:
    return log1p(number) if number >= 0 else -log1p(-number)


def _words_of(region: Region) -> Iterator[int]:
    record = region.records[0]
    first, index = record.nodes[0], index_of(record.page)
    yield hash_of("set")
    yield hash_of(f"tags {first.parent and first.parent.tag} {first.tag}")
    yield from hashed("address", region.address, 20)
    yield from hashed("type", first.get(TYPE) or "")
    yield from hashed("own", names_of(first), 12)
    outer = index.outer_names(first.parent)
    yield from hashed_names("holder", outer[:1])
    yield from hashed_names("outer", outer[1:])
    middle = region.examples[len(region.examples) // 2]
    for node in islice(chain.from_iterable(top.walk() for top in middle.nodes), 1, MOST_NODES):
        yield hash_of(f"inner {node.tag}")
        yield from hashed("key" if region.address else "part", names_of(node))
        if node.tag == "a":
            yield from hashed(
                "link",
                (node.get("href") or "").partition("//")[2].partition("/")[2]
                or node.get("href")
                or "",
                3,
            )
    for column in _columns_of(region):
        if len(column) > 1 and len(column[0]) <= MOST_TEXTS:
            yield from set(hashed("fixed", column[0])) & set(hashed("fixed", column[-1]))
    if not region.address:
        start, end = region.spans[0][0], region.spans[-1][1]
        if heading := index.headings[start]:
            yield from hashed("under", heading.text, 6)
        for role, texts in (
            ("before", index.texts[max(0, start - 3) : start]),
            ("after", index.texts[end : end + 5]),
        ):
            yield from (feature for text in texts for feature in hashed(role, text.text, 3))


def _inside(regions: Sequence[Region]) -> Floats:
    pages = regions[0].pages
    lengths = [[len(text.text) for text in index_of(page).texts] for page in pages]
    offsets = dict(zip(pages, np.cumsum([0, *map(len, lengths)]), strict=False))
    covered = np.zeros((len(regions), sum(map(len, lengths))), np.float32)
    for row, region in zip(covered, regions, strict=True):
        for record, (start, end) in zip(region.records, region.spans, strict=True):
            offset = offsets[record.page] if record.page else 0
            row[offset + start : offset + end] = 1
    shared = (covered * np.fromiter(chain(*lengths), np.float32)) @ covered.T
    inside: Floats = shared / np.maximum(shared.diagonal(), 1)
    return inside


def own_words(page: Page) -> Iterator[int]:
    """What a page says of itself: its address, title, types, and what stands at its heading."""
    index = index_of(page)
    yield hash_of("page")
    yield from hashed("body", " ".join((*page.body.classes, page.body.get("id") or "")), 30)
    yield from hashed("title", index.title, 12)
    if page.address:
        address = urlsplit(page.address)
        steps = [step for step in address.path.split("/") if step]
        yield from hashed("folder", " ".join(steps[:-1]), 6)
        yield from hashed("file", "".join(steps[-1:])[-40:], 6)
        yield from hashed("query", address.query, 6)
        yield hash_of(f"steps {len(steps)} {min(''.join(steps[-1:]).count('-'), 4)}")
    for node in page.data.children if page.data else ():
        fact = node.get(FACT) or ""
        yield hash_of(f"states {fact}")
        if fact == "meta:og:type":
            yield hash_of(f"is {node.text}")
    yield from (hash_of(f"rel {link.get('rel')}") for link in page.root.iter("link"))
    if heading := index.heading:
        yield hash_of(f"heading {heading.tag}")
        yield from hashed("heading", heading.text)
        yield hash_of(f"heading ends {heading.text[-1:].casefold()}")
        yield hash_of(f"heading words {min(len(heading.text.split()), 8)}")
        yield from hashed_names("around", index.outer_names(heading))
        for text in index.texts[index.end[heading] : index.end[heading] + NEAR_HEADING]:
            yield from hashed("below", text.text[:40], 3)
            yield from hashed_names("near", index.outer_names(text.parent)[:2])


def _all_words(page: Page) -> Iterator[int]:
    index = index_of(page)
    yield hash_of("all")
    roles = Counter[str]()
    for (_, names), count in index.looks.items():
        roles.update(dict.fromkeys(names, count))
    for role, count in sorted(roles.items()):
        yield from hashed("once" if count < 3 else "often", role)
    for text in index.texts:
        if len(text.text) <= 24 and not index.within[text] & (BIT["nav"] | BIT["footer"]):
            yield from hashed("says", text.text, 3)


def _page_measures(pages: Sequence[Page]) -> dict[str, float]:
    index = index_of(pages[0])
    total, heading = index.chars(0, len(index.texts)), index.heading
    prose = [text for text in index.texts if len(text.text) >= PARAGRAPH]
    holders = Counter[Node | None]()
    for text in prose:
        holders[text.parent and text.parent.parent] += len(text.text)
    below = (
        (index.end[heading], min(len(index.texts), index.end[heading] + NEAR_HEADING))
        if heading
        else (0, 0)
    )
    tags = Counter(node.tag for node in index.nodes)
    headings = [
        set(found.text.lower().split()) for page in pages if (found := index_of(page).heading)
    ]
    are_headed = len(headings) == len(pages) > 1 and all(headings)
    return {
        "page_text": log1p(total),
        "page_links": index.linked_chars(0, len(index.texts)) / (total or 1),
        "page_prose": sum(holders.values()) / (total or 1),
        "prose_in_one_place": log1p(max(holders.values(), default=0)),
        "heading_length": log1p(len(heading.text)) if heading else np.nan,
        "heading_is_the_title": heading.text.casefold() in index.title if heading else np.nan,
        "heading_is_a_link": bool(index.linked_chars(*index.span([heading])))
        if heading
        else np.nan,
        "links_below_the_heading": index.linked_chars(*below) / (index.chars(*below) or 1),
        "text_below_the_heading": log1p(index.chars(*below)),
        "h1_count": tags["h1"],
        "heading_count": sum(tags[tag] for tag in HEADINGS),
        "article_count": tags["article"],
        "headings_differ": 1 - len(set.intersection(*headings)) / fmean(map(len, headings))
        if are_headed
        else np.nan,
    }
