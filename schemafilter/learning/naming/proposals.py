"""Proposes names for a field, best first, from what the page says about it."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean

from schemafilter.align.evidence import form_of
from schemafilter.learning.fields.leaves import Leaf
from schemafilter.learning.naming.class_names import names_in_markup
from schemafilter.learning.naming.jsonld import LinkedData
from schemafilter.learning.naming.styling import ClassUsage
from schemafilter.learning.naming.surroundings import name_in_icon, name_in_links, name_in_tooltips
from schemafilter.pages.nodes import HEADINGS, Node
from schemafilter.schema.types import SchemaType
from schemafilter.values.labels import unit_of

PROSE = 70
"""Characters. Values this long on average are a description."""
SENTENCE = 7
"""Words. With nothing else to go by, so are values this long."""
LONGEST_NAME = 4
"""Words."""
LONGEST_HEADER = 10
"""Words. Headers of several rows are told apart by their last ones."""

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_BY_TAG = {"time": "date", "address": "address", "cite": "source", "figcaption": "caption"}
_BY_LABEL = {"by": "author", "in": "category", "on": "date", "at": "place", "from": "source"}
_FILLERS = frozenset({"a", "an", "the", "of", "for", "to", "as", "at", "in", "on", "this", "your"})
_FLAG = re.compile(r"\W*[^\W\d]{2}\S+(?: \S+){0,3}")
_TALLY = re.compile(r"\(\d+(?:[,. ]\d{3})*\)")
"""Beside stars, a whole number in brackets says how many gave them."""
_PICTURE = re.compile("image|img|thumb|url")
SOMETIMES = 0.35
"""A kind that this share of the values has still makes a better name than none."""


def snake_case(text: str, longest: int = LONGEST_NAME) -> str:
    text = _CAMEL.sub(" ", text.replace("#", " number ").replace("%", " percent "))
    text = re.sub(r"\(s\)|['’]", "", unicodedata.normalize("NFKC", text))
    # Vowel signs, as in Hindi and Thai, are marks and no letters, but belong to their words.
    kept = (one if unicodedata.category(one)[0] in "LNM" else " " for one in text.lower())
    words = "".join(kept).split()
    if len(words) > longest:
        words = [word for word in words if word not in _FILLERS]
    return "_".join(words[:longest])


def plural(name: str) -> str:
    if re.search(r"[^su]s_|s$", name) or not name.isascii() or name == "description":
        return name
    return name[:-1] + "ies" if name.endswith("y") and name[-2:-1] not in "aeo" else name + "s"


def singular(name: str) -> str:
    return name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s")


class Namer:
    def __init__(self, leaves: Sequence[Leaf], records: SchemaType, *, is_list: bool) -> None:
        self.linked = LinkedData()
        self.tops = {node for record in records.instances for node in record.nodes}
        self.is_list = is_list
        self.headers = _shared_out_headers(leaves)
        self.usage = ClassUsage({record.page for record in records.instances if record.page})
        # A class names a field only on an element that holds few others.
        self.load: Counter[Node] = Counter()
        for leaf in leaves:
            if leaf.kind == "text":
                self.load.update({n for i in leaf.instances[:40] for n in self._line(i.nodes[0])})

    def _line(self, node: Node) -> list[Node]:
        line = []
        for one in (node, *islice(node.ancestors(), 5)):
            line.append(one)
            if one in self.tops:
                break
        return line

    def _styling(self, leaf: Leaf) -> set[str]:
        return self.usage.styling({n for one in leaf.instances for n in self._line(one.nodes[0])})

    def own_elements(self, leaf: Leaf, others: int = 0) -> list[Node]:
        """The elements around the first value that hold at most so many other fields."""
        return [
            n for n in self._line(leaf.element) if self.load[n] <= (leaf.kind == "text") + others
        ]

    def stated_names(self, leaf: Leaf) -> Iterator[str]:
        """The names that the page itself gives it."""
        if leaf.type.name:
            yield leaf.type.name
        yield snake_case(self.headers.get(leaf, leaf.header), LONGEST_HEADER)
        label = snake_case(leaf.label)
        if label in _BY_LABEL and all(map(str.isdigit, leaf.values)):
            label = ""  # In "4.5 from 19 votes", 19 is no source.
        if label[:1].isalpha() and (len(label) > 1 or not label.isascii()):
            yield _BY_LABEL.get(label, label)
        for element in self.own_elements(leaf):
            if (item := element.get("itemprop")) and (item not in ("url", "image", "item")):
                yield snake_case(item.split()[0])
        yield snake_case(self.linked.name_of(leaf))
        yield snake_case(name_in_tooltips([one.nodes[0] for one in leaf.instances[:10]]))

    def text_names(self, leaf: Leaf) -> Iterator[str]:
        if leaf.is_label:  # The plain name is for its value.
            yield f"{snake_case(leaf.values[0])}_label"
        yield from self.stated_names(leaf)
        yield snake_case(leaf.unit) * (leaf.unit not in (*_BY_LABEL, *_FILLERS))
        if leaf.unit_of:
            yield f"{snake_case(leaf.unit_of.unit)}_unit"
        kind = leaf.value_kind()
        yield "old_price" * (kind == "price" and leaf.is_struck)
        own = self.own_elements(leaf)
        plain, odd = names_in_markup(own, self._styling(leaf))
        yield "rating_count" * ("rating" in plain and all(map(_TALLY.fullmatch, leaf.values)))
        plain = [name for name in plain if _suits(name, leaf.values)]
        yield from (name for name in plain if kind not in ("price", "date") or kind in name)
        yield kind or ""
        is_flag = (
            leaf.is_constant and len(leaf.cells) > 2 and _FLAG.fullmatch(leaf.values[0]) is not None
        )
        yield snake_case(leaf.values[0]) * is_flag
        if unit := unit_of(leaf.values):
            yield unit if unit.endswith(("ing", "ed")) else plural(unit)
        yield from plain
        yield from (_BY_TAG[element.tag] for element in own if element.tag in _BY_TAG)
        is_prose = fmean(map(len, leaf.values)) >= PROSE
        yield "description" * is_prose
        yield name_in_links(_addresses_around(leaf))
        yield name_in_icon(leaf.node, own)
        yield from odd
        shared = names_in_markup(self.own_elements(leaf, others=2))[0]
        yield from (name for name in shared if _suits(name, leaf.values))
        yield "heading" * any(element.tag in HEADINGS for element in own)
        yield leaf.value_kind(SOMETIMES) or ""
        yield "description" * (fmean(len(value.split()) for value in leaf.values) >= SENTENCE)

    def markup_names(self, leaf: Leaf) -> Iterator[str]:
        if len(words := leaf.element.text.split()) <= 3 and leaf.element.text[:1].isalpha():
            yield snake_case(" ".join(words))  # The fixed text of a link, such as "Download".
        for names in names_in_markup(self.own_elements(leaf), self._styling(leaf)):
            yield from (name for name in names if not _PICTURE.search(name) and len(name) < 16)

    def list_names(self, one: SchemaType) -> Iterator[str]:
        if one.name:
            yield one.name
        first = one.instances[0].nodes[0]
        around = [node for node in (first, *islice(first.ancestors(), 2)) if node not in self.tops]
        around = [node for node in around if self.load[node] <= self.load[first] + 2]
        yield from (snake_case(item) for node in around[:1] if (item := node.get("itemprop")))
        elements = {n for i in one.instances for n in self._line(i.nodes[0])[:3]}
        for names in names_in_markup(around, self.usage.styling(elements)):
            yield from names


def _shared_out_headers(leaves: Sequence[Leaf]) -> dict[Leaf, str]:
    """Where a header such as "Title/Author" has as many values below it, each gets its part."""
    below: dict[str, list[Leaf]] = defaultdict(list)
    for leaf in leaves:
        if "/" in leaf.header and not leaf.is_constant:
            below[leaf.header].append(leaf)
    return {
        leaf: part
        for header, its_leaves in below.items()
        if len(parts := header.split("/")) == len(its_leaves)
        for leaf, part in zip(its_leaves, parts, strict=True)
    }


def _addresses_around(leaf: Leaf) -> list[str]:
    lines = ((one.nodes[0], *islice(one.nodes[0].ancestors(), 2)) for one in leaf.instances[:10])
    return [next((n.get("href") or "" for n in line if n.tag == "a"), "") for line in lines]


def _suits(name: str, values: Sequence[str]) -> bool:
    """A class may be there for its looks: what is called a price or a count must be a number."""
    if not name.endswith(("price", "count", "year")):
        return True
    return 2 * sum(form_of(value) in ("number", "code") for value in values) >= len(values)
