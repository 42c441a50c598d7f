"""The names that a page itself has for a leaf: in a header, a label, a key or a class."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from schemafilter.classify.words import hash_of, words_in
from schemafilter.learning.columns.names import OTHER
from schemafilter.learning.columns.rating import Rater
from schemafilter.learning.leaves.labels import leads_in
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.pieces import words_around
from schemafilter.learning.page_index import index_of
from schemafilter.learning.spelling import name_of_key, plural, snake_case
from schemafilter.learning.xpaths import roles_of
from schemafilter.pages.nodes import FACT, Node
from schemafilter.schema.types import Instance, SchemaType
from schemafilter.values.labels import unit_of

LONGEST_HEADER = 10
"""Words. Headers of several rows are told apart by their last ones."""
TOOLTIP_WORDS = 3
"""A longer tooltip is a sentence, not a name."""
OWN = 0.7
"""A class that names a field has this share of its uses on that field."""

_FLAG = re.compile(r"\W*[^\W\d]{2}\S+(?: \S+){0,3}")
_WORD = re.compile(r"(?=.*[aeiouy])[a-z]{3,}")


class OwnNames:
    """``kept`` are the leaves that become columns, and so share the elements around them."""

    def __init__(self, rater: Rater, kept: Sequence[Leaf]) -> None:
        self.rater, self.kept = rater, kept
        self.tops = {node for record in rater.leaves.records.instances for node in record.nodes}
        self.load: Counter[Node] = Counter()
        for leaf in (leaf for leaf in kept if leaf.kind == "text"):
            self.load.update(
                {n for value in leaf.instances[:40] for n in self._line(value.nodes[0])}
            )
        pages = dict.fromkeys(record.page for record in rater.leaves.records.instances)
        self.uses: Counter[str] = Counter()
        for (_, roles), count in (look for page in pages for look in index_of(page).looks.items()):
            self.uses.update(dict.fromkeys(roles, count))

    def stated(self, leaf: Leaf) -> Iterator[str]:
        """The names that leave no doubt. Any may be empty."""
        yield leaf.type.name or ""
        yield snake_case(self._header(leaf), LONGEST_HEADER)
        label = snake_case(leaf.label)
        is_a_word = label[:1].isalpha() and (len(label) > 1 or not label.isascii())
        yield label * (is_a_word and (len(label) > 4 or not leads_in(leaf.label)))

    def keyed(self, leaf: Leaf) -> Iterator[str]:
        """The names that it has for machines, in its own markup or in embedded data."""
        if leaf.address:
            yield name_of_key(self._path(leaf.address))
        for element in () if leaf.whole else self._own_elements(leaf):
            if (item := (element.get("itemprop") or "").split()) and item[0] not in ("url", "item"):
                yield name_of_key(item[0])
        facts = (other for other in self.rater.leaves.basic if other.address.startswith("jsonld:"))
        for fact in facts if sum(map(len, leaf.values)) > 3 else ():
            if self.rater.say_the_same(leaf, fact):
                yield name_of_key(self._path(fact.address))
        yield "" if leaf.whole else snake_case(_tooltip_of_all(leaf))

    def suggested(self, leaf: Leaf) -> Iterator[str]:
        """The names that its unit, its classes and its values suggest, the best first."""
        if leaf.is_label:  # The plain name is for its value.
            yield f"{snake_case(leaf.values[0])}_label"
        after = words_around(leaf)[1].split()[:1] if leaf.way.find == "number" else []
        unit = snake_case(leaf.unit or "".join(after))
        yield unit * (len(unit) > 2 and unit[0].isalpha())
        known, odd = self.in_classes(() if leaf.whole else self._own_elements(leaf), leaf.instances)
        kind = leaf.value_kind()
        yield "old_price" * (kind == "price" and leaf.is_struck)
        yield from (name for name in known if kind not in ("price", "date") or kind in name)
        is_cut_up = any(other.whole is leaf for other in self.kept)
        yield "" if is_cut_up else kind or ""
        is_flag = leaf.is_constant and len(leaf.cells) > 2 and _FLAG.fullmatch(leaf.values[0])
        yield snake_case(leaf.values[0]) if is_flag and not known else ""
        if counted := unit_of(leaf.values):
            yield counted if counted.endswith(("ing", "ed")) else plural(counted)
        yield from (*known, *odd)

    def of_list(self, items: SchemaType) -> Iterator[str]:
        yield items.name or ""
        first = items.instances[0].nodes[0]
        if address := first.get(FACT):
            yield name_of_key(self._path(address))
        around = [node for node in (first, *islice(first.ancestors(), 2)) if node not in self.tops]
        around = [node for node in around if self.load[node] <= self.load[first] + 2]
        yield from (snake_case(node.get("itemprop") or "") for node in around[:1])
        for names in self.in_classes(around, items.instances):
            yield from names

    def of_address(self, leaf: Leaf) -> Iterator[str]:
        if (
            len(words := leaf.element.text.split()) <= TOOLTIP_WORDS
            and leaf.element.text[:1].isalpha()
        ):
            yield snake_case(" ".join(words))  # The fixed text of a link, such as "Download".
        for names in self.in_classes(self._own_elements(leaf), leaf.instances):
            yield from (name for name in names if self.rater.names(name).kind == "text")

    def in_classes(
        self, elements: Sequence[Node], instances: Sequence[Instance]
    ) -> tuple[list[str], list[str]]:
        """Return the names that a vocabulary or the model knows, and the others, nearest first.

        A word that many sites use for looks gives none, nor does a class that is all over the page.
        """
        known: list[str] = []
        odd: list[str] = []
        lines = {node for value in instances for node in self._line(value.nodes[0])}
        here = Counter(role for node in lines for role in node.roles)
        for element in elements:
            hooks = (element.get(name) or "" for name in ("data-testid", "data-test", "id"))
            for role in (*reversed(roles_of(element)[:6]), *hooks):
                words = list(words_in(role.split("--")[0].rpartition("__")[2]))
                is_own = here[role] >= OWN * self.uses[role]
                odd += words[-1:] * (is_own and self._is_a_term(words[-1:]))
                while words and not self._is_known(words[-1:]) and self._is_styling(words[-1]):
                    words.pop()
                words = self._unglued(words)
                if found := next((words[-n:] for n in (2, 1) if self._is_known(words[-n:])), None):
                    known.append("_".join(found))
                elif words and "0" not in words_in(role) and is_own:
                    odd.append("_".join(word for word in words[-2:] if not self._is_styling(word)))
        return known, odd

    def _unglued(self, words: list[str]) -> list[str]:
        """A class such as "bookauthor" ends in a known name."""
        last = "".join(words[-1:])
        ends = (last[at:] for at in range(3, len(last) - 4) if not self._is_known([last]))
        return next(([end] for end in ends if self._is_a_term([end])), words)

    def _is_known(self, words: Sequence[str]) -> bool:
        name, model = "_".join(words), self.rater.model
        if not words or (len(words) == 1 and self._is_styling(name)) or name == "text":
            return False
        return self._is_a_term(words) or any(name in met for met in model.names.values())

    def _is_a_term(self, words: Sequence[str]) -> bool:
        name = self.rater.names(" ".join(words) or OTHER)
        is_wordy = name.kind == "text" and name.term.name != "article_body"
        return name.is_known and is_wordy and name.text in (name.term.name, *name.term.synonyms)

    def _is_styling(self, word: str) -> bool:
        is_a_word = not word.isascii() or _WORD.fullmatch(word) is not None
        return (
            not is_a_word
            or bool(np.isin(hash_of(word), self.rater.model.styling))
            or word == "text"
        )

    def _line(self, node: Node) -> list[Node]:
        line = [node]
        while line[-1] not in self.tops and line[-1].parent and len(line) < 6:
            line.append(line[-1].parent)
        return line

    def _own_elements(self, leaf: Leaf) -> list[Node]:
        """The elements around the first value that hold no other field."""
        return [
            n
            for n in self._line(leaf.element)
            if self.load[n] <= (leaf.kind == "text") and n.tag != "body"
        ]

    def opens_its_cell(self, leaf: Leaf) -> bool:
        """Whether it is the first text below its header."""
        return leaf.is_column or self._in_cell_of(leaf)[:1] == [leaf]

    def _in_cell_of(self, leaf: Leaf) -> list[Leaf]:
        record = next(iter(leaf.by_record))
        texts = (other for other in self.kept if other.kind == "text" and not other.is_constant)
        below = [o for o in texts if leaf.header and o.header == leaf.header and record in o.cells]
        span = index_of(record.page).span
        return sorted(below, key=lambda other: span(other.by_record[record][0].nodes))

    def _header(self, leaf: Leaf) -> str:
        """Where a header such as "Title/Author" has as many values below it, each gets its part."""
        below = self._in_cell_of(leaf)
        parts = leaf.header.split("/")
        return (
            parts[below.index(leaf)] if leaf in below and len(parts) == len(below) else leaf.header
        )

    def _path(self, address: str) -> str:
        """The keys that lead from a record to an address."""
        records = self.rater.leaves.sample[0].nodes[0].get(FACT)
        if records:
            return address.removeprefix(f"{records}.")
        source, _, path = address.partition(":")
        return path if source == "meta" else ".".join(path.split(".")[1:][-2:])


def _tooltip_of_all(leaf: Leaf) -> str:
    """The few words that a ``title`` or ``aria-label`` says of each of some differing values."""
    values = [value.nodes[0] for value in leaf.instances[:10]]
    tooltips = set(map(_tooltip_of, values))
    if len(tooltips) > 1 or len({value.text for value in values}) < 2:
        return ""
    tooltip = tooltips.pop()
    return tooltip if len(tooltip.split()) <= TOOLTIP_WORDS else ""


def _tooltip_of(value: Node) -> str:
    """It is on an element that holds only the value, or on an icon in one. "3 beds" names "3"."""
    for node in (value, *islice(value.ancestors(), 2)):
        if node.text != value.text or node.tag in ("a", "button"):  # A link's says where it leads.
            break
        for element in () if node.is_text else (node.element, *node.element[:1]):
            tooltip = element.get("aria-label") or element.get("title")
            if tooltip and (element is node.element or not Node(element).text):
                return tooltip.replace(value.text, "").strip(" :")
    return ""
