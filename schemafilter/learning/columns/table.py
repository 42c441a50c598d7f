"""Makes a table of the kept leaves: nested where they repeat, named, and in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from schemafilter.learning.columns.keeping import other_leaves
from schemafilter.learning.columns.own_names import OwnNames
from schemafilter.learning.columns.rating import Column, Rater
from schemafilter.learning.columns.unasked import EXPECTED, named_columns
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.page_index import index_of
from schemafilter.learning.spelling import plural, singular, snake_case, spellings
from schemafilter.plugin.parts import PRESUMED, declared

FIRST = ("title", "name", "url", "price")
"""The names that lead a record. The others keep the page's order, with links and images last."""
OVER_A_CLASS = 0.6
"""Any other name of the model's replaces a class if it is this likely."""
BY_ITSELF = 0.35
"""In a list, one that is less likely than this is worse than no name."""
BEYOND_DOUBT = 0.9
"""And a class that is a known name of its own, if a person would so likely have given it."""
OVER_A_LABEL = 0.4
"""A name that people expect, such as ``date``, replaces "Posted on" if it is this likely."""
UNUSUAL = 0.1
"""In log-odds, how far each spelling is behind the one before it. Any evidence outweighs it."""
RARE = 0.25
"""A field that fewer records than this have goes behind the usual ones."""


def plain_table(rater: Rater, *, all_fields: bool) -> list[Column]:
    """Return the columns that a person would want."""
    features = rater.registry.features_of("field")
    named = [c for c in named_columns(rater) if declared(features, c.leaves[0]) > -PRESUMED]
    others = other_leaves(rater, named, all_fields=all_fields)
    kept = [*(column.leaves[0] for column in named), *others]
    namer = _Namer(rater, OwnNames(rater, kept), set())
    nested = _nest(others, 0)
    namer.name_all(named, nested)
    columns = _in_order([*named, *nested], rater)
    if features := rater.registry.features_of("name"):
        for column in (inner for top in columns for inner in (top, *top.columns)):
            label = column.leaves[0].header or column.leaves[0].label if column.leaves else ""
            others_names = {other.name for other in columns if other is not column}
            free = [way for way in spellings(column.name, label) if way not in others_names]
            column.name = max(
                free, key=lambda way: declared(features, way) - UNUSUAL * free.index(way)
            )
    return columns


def _nest(leaves: Sequence[Leaf], depth: int) -> list[Column]:
    groups: dict[object, list[Leaf]] = {}
    for leaf in leaves:
        is_nested = len(leaf.lists) > depth and not leaf.is_single
        groups.setdefault(leaf.lists[depth] if is_nested else leaf, []).append(leaf)
    columns = []
    for key, members in groups.items():
        if isinstance(key, Leaf):
            columns.append(Column("", [key], many=key.is_many and not key.lists))
            continue
        inner = sorted(_nest(members, depth + 1), key=_place_of)
        if sum(not _is_address(column) for column in inner) > 1:
            columns.append(Column("", many=True, columns=inner, type=members[0].lists[depth]))
            continue
        for column in inner:  # Objects with one text each read better as a list of texts.
            column.many = True
        columns += inner
    return columns


def _first_leaf(column: Column) -> Leaf | None:
    return _first_leaf(column.columns[0]) if column.columns else next(iter(column.leaves), None)


def _is_address(column: Column) -> bool:
    return bool(column.leaves) and column.leaves[0].kind != "text"


def _place_of(column: Column) -> tuple[bool, int]:
    leaf = _first_leaf(column)
    page = leaf.instances[0].page if leaf else None
    if leaf is None or page is None:
        return False, 0
    return _is_address(column), page.order.get(leaf.node, 0) - page.order[
        next(iter(leaf.by_record)).nodes[0]
    ]


def _in_order(columns: Sequence[Column], rater: Rater) -> list[Column]:
    """A table with headers keeps its own order."""
    is_tabled = rater.leaves.is_list and any(c.leaves and c.leaves[0].header for c in columns)
    turns = {leaf: turn for turn, leaf in enumerate(rater.leaves.basic)}

    def place_in_the_tree(leaf: Leaf) -> tuple[int, int]:
        """Records differ, so only the tree's order holds for them all."""
        if leaf in turns or leaf.address:
            return turns.get(leaf, len(turns)), 0
        record, (value, *_) = next(iter(leaf.by_record.items()))
        start = (index := index_of(record.page)).span(value.nodes)[0]
        before = (
            turn
            for other, turn in turns.items()
            if record in other.by_record
            and not other.instances[0].attribute
            and index.span(other.by_record[record][0].nodes)[0] <= start
        )
        inside = leaf.whole.by_record[record][0].text.find(value.text) if leaf.whole else 0
        return max(before, default=0), 1000 * start + inside

    def rank(column: Column) -> tuple[object, ...]:
        leaf = _first_leaf(column)
        if leaf is None:
            return (len(FIRST) + 1,)
        lead = FIRST.index(column.name) if column.name in FIRST and not is_tabled else len(FIRST)
        is_minor = (
            leaf.fill < RARE if rater.leaves.is_list else column.confidence == 1 and not leaf.label
        )
        return lead, _is_address(column), is_minor and not is_tabled, place_in_the_tree(leaf)

    return sorted(columns, key=rank)


class _Namer:
    def __init__(self, rater: Rater, own: OwnNames, taken: set[str]) -> None:
        self.rater, self.own, self.taken = rater, own, taken

    def name_all(self, named: Sequence[Column], others: Sequence[Column]) -> None:
        """A header is the user's own word, so it chooses first. Then the model's names do."""
        texts = [column for column in (*named, *others) if not _is_address(column)]
        is_headed = {c for c in texts if c.leaves and c.leaves[0].is_column and c.leaves[0].header}
        place = {column: at for at, column in enumerate(sorted(texts, key=_place_of), 1)}
        for column in sorted(texts, key=lambda c: (c not in is_headed, not c.name, place[c])):
            column.name = self._claim(self._text_names(column), place[column])
            if column.columns:
                _Namer(self.rater, self.own, set()).name_all([], column.columns)
                if [inner.name for inner in column.columns] == ["field_1", "field_2"]:
                    column.columns[0].name, column.columns[1].name = "name", "value"
        for column in (column for column in (*named, *others) if _is_address(column)):
            column.name = self._claim(self._address_names(column, texts), 0)

    def _text_names(self, column: Column) -> Iterator[str]:
        if column.type:
            first = _first_leaf(column)
            heading = self.own.stated(first) if first and first.label else ()
            yield from (
                plural(name) for name in (*heading, *self.own.of_list(column.type), "items") if name
            )
            return
        leaf, known = column.leaves[0], self.rater.names(column.name or "unnamed")
        stated = [name for name in self.own.stated(leaf) if name]
        leaves = self.rater.leaves
        is_a_set = leaf in leaves.basic and len(leaves.sample) > 1 and not leaf.address
        if column.name and leaf.is_many and (leaves.is_list or is_a_set):
            column.many = True
        spelt = plural if column.many else str
        keyed = [name for name in self.own.keyed(leaf) if name]
        suggested = [name for name in self.own.suggested(leaf) if name]
        if leaf.header and stated[:1] == ["caption"]:  # It names the table, and not the row.
            yield "caption"
        if not column.name and keyed[:1] == ["name"] and "title" in self.taken and leaf.address:
            yield snake_case(leaf.address.partition(":")[2].split(".")[0]) * (not leaves.is_list)
        if column.name == "title" and [*stated, *keyed][:1] == ["name"]:
            yield "name"
        if self._is_as_expected(column, [*stated, *keyed]):
            yield spelt(column.name)
        if column.name != "title" and leaf.element.get("itemprop") and not leaf.whole:
            own = (*stated, *keyed)
            is_usual = column.name in EXPECTED and any(self.rater.names(n).is_known for n in own)
            yield from () if is_usual else own
        if column.name and not self._is_borne_out(column, [*keyed, *suggested]):
            yield from (*stated, *keyed, *map(spelt, suggested))
            if column.wanted < BY_ITSELF and column.name not in EXPECTED and leaves.is_list:
                return
        if column.name and self._goes_before(column):
            yield spelt(column.name)
        yield from stated
        if (
            column.name and self.rater.leaves.is_list and column.name not in EXPECTED
        ):  # The page's word for the same thing.
            own = (*keyed, *suggested)
            yield from (spelt(n) for n in own if self.rater.names(n).meaning == known.meaning)
        yield from (spelt(column.name),) * bool(
            column.name and not leaf.address.startswith("script:")
        )
        yield from keyed
        around = self.own.of_list(leaf.lists[-1]) if leaf.lists and column.many else ()
        yield from (spelt(name) for name in (column.name, *suggested, *around) if name)
        yield from (spelt(name) for name in self._likeliest(leaf))
        yield "items" * column.many

    def _is_as_expected(self, column: Column, own: Sequence[str]) -> bool:
        """A usual name goes before a label, but not before a header or another known name."""
        leaf, names = column.leaves[0], self.rater.names
        if (
            column.name not in EXPECTED
            or column.wanted < OVER_A_LABEL
            or leaf.instances[0].attribute
        ):
            return False
        is_the_cell = bool(leaf.header) and ("/" in leaf.header or self.own.opens_its_cell(leaf))
        is_a_part = leaf.way.find in ("date", "day") and leaf.whole is not None
        if (is_the_cell and not is_a_part) or leaf.type.name:
            return False
        labels = map(snake_case, (column.name, *names(column.name).term.names))
        if (
            leaf.label
            and column.name in ("author", "title")
            and snake_case(leaf.label) not in labels
        ):
            return False  # Whoever follows "Translated by" is no author.
        known = {names(other).meaning for other in own if other != "name" and names(other).is_known}
        return not known or names(column.name).meaning in known

    def _is_borne_out(self, column: Column, own: Sequence[str]) -> bool:
        """Unless the page says so too, the model's name must be likely to beat the page's own."""
        name = self.rater.names(column.name)
        if column.name in ("title", *self.rater.model.own_names) or self.rater.is_named(
            column.leaves[0], name
        ):
            return True
        others = [other for other in map(self.rater.names, own) if other.meaning != name.meaning]
        if column.name in EXPECTED:
            keys = [key for key in self.own.keyed(column.leaves[0]) if column.name not in key]
            rivals = (other for other in others[:1] if other.text == own[0])
            is_named_otherwise = any(other.is_known or other.text in keys for other in rivals)
            return column.wanted >= BEYOND_DOUBT or not is_named_otherwise
        return column.wanted >= OVER_A_CLASS

    def _goes_before(self, column: Column) -> bool:
        """Whether the model's name goes before a header or a label."""
        leaf = column.leaves[0]
        if column.name in self.rater.model.own_names:
            return True
        if leaf.type.name and not leaf.instances[0].attribute:
            return False
        is_the_cell = bool(leaf.header) and ("/" in leaf.header or self.own.opens_its_cell(leaf))
        if column.name == "title":  # "Titel" only says that it is the title.
            is_said = self.rater.says(leaf, self.rater.names("title")) and " " not in leaf.header
            is_stated = leaf.prefix or is_the_cell or "title" not in (leaf.type.name or "title")
            return not is_stated or (is_said and "/" not in leaf.header)
        if column.name in EXPECTED and len(self.rater.leaves.sample) == 1:
            return column.wanted >= BY_ITSELF  # Its label says so too, in the page's language.
        if len(leaf.label.split()) > 2 and not leaf.header:  # Such as "save this advert".
            return column.name in EXPECTED and column.wanted >= BEYOND_DOUBT
        if leaf.header and not is_the_cell:  # It is one of several values in its cell.
            return column.name in EXPECTED and not column.many
        return not self.rater.leaves.is_list and column.many and column.confidence >= OVER_A_CLASS

    def _likeliest(self, leaf: Leaf) -> list[str]:
        """For a leaf that nothing names, the name that it is likelier to have than not."""
        tried = (name for name in self.rater.pairs.tried if name.kind == "text")
        free = [name for name in tried if name.text in EXPECTED and name.text not in self.taken]
        rated = ((self.rater.confidence(self.rater.rate(n, among=[leaf])[0]), n.text) for n in free)
        return [text for chance, text in sorted(rated, reverse=True)[:1] if chance > OVER_A_CLASS]

    def _address_names(self, column: Column, texts: Sequence[Column]) -> Iterator[str]:
        leaf, ending = column.leaves[0], "s" * column.many
        word = "url" if leaf.kind == "link" else "image"
        yield leaf.type.name or ""
        yield column.name
        yield from self.own.keyed(leaf) if leaf.address else ()
        owner = _text_of_link(leaf, texts)
        owned = (
            f"{singular(owner.name) if column.many else owner.name}_url{ending}" if owner else ""
        )
        yield owned * (owner is not None and owner.name not in FIRST and "url" in self.taken)
        # On a page that is one record, a bare "url" would read as the page's own address.
        is_contact = leaf.values[0].startswith(("tel:", "mailto:"))
        if (self.rater.leaves.is_list or leaf.lists or leaf.kind == "image") and not is_contact:
            yield word + ending
        yield owned
        yield from (
            f"{name}_{word}{ending}" for name in islice(filter(None, self.own.of_address(leaf)), 1)
        )
        yield leaf.kind + ending

    def _claim(self, proposals: Iterable[str], position: int) -> str:
        """Take the first free proposal, or number the best one, or go by the position."""
        tried = []
        for name in filter(None, (name.lstrip("_") for name in proposals)):
            if name not in self.taken:
                break
            tried.append(name)
        else:
            stem, number = (tried[0], 2) if tried else ("field", position)
            while f"{stem}_{number}" in self.taken:
                number += 1
            name = f"{stem}_{number}"
        self.taken.add(name)
        return name


def _text_of_link(link: Leaf, texts: Sequence[Column]) -> Column | None:
    """The text field that a link is around."""
    for column in (
        sorted(texts, key=lambda column: column.name not in FIRST) if link.kind == "link" else ()
    ):
        for record, found in islice(link.by_record.items(), 3):
            for text in column.leaves[0].by_record.get(record, [])[:1] if column.leaves else ():
                if found[0].nodes[0] in (text.nodes[0], *text.nodes[0].ancestors()):
                    return column
    return None
