"""A record type's basic types, each with its values by record and the label beside it."""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import Literal

from schemafilter.align.evidence import form_of, has_words
from schemafilter.align.siblings import markup_name, table_headers
from schemafilter.learning.naming.class_names import is_called_a_fact
from schemafilter.pages.addresses import kind_of_attribute
from schemafilter.pages.nodes import Node
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.values.kinds import USUAL, ValueKind, kind_of
from schemafilter.values.labels import LABEL, LONGEST_LABEL, split_label, unit_of
from schemafilter.values.quoting import shortened

log = logging.getLogger("schemafilter")

LABEL_REACH = 3
"""A label and its value have a common ancestor within this many levels."""

SELDOM = 0.1

_LEAD_IN = re.compile(
    r"\W*(?:[^\W\d]+ ){0,2}(?:by|von|par|por)|(?:\w+ed )?(?:in|on|at|for|from)", re.I
)
_LEADING_SEPARATOR = re.compile(r"[:：|•·›»,;)\]]+|[-–—/](?=\s)")
_TRAILING_SEPARATOR = re.compile(r"(?:[|•·›»,;(\[]|(?<=\s)[-–—/])$")


@dataclass(eq=False)
class Leaf:
    """A field to be. A feature with ``of="field"`` or ``of="title"`` gets one."""

    type: SchemaType
    lists: tuple[SchemaType, ...]
    """The lists inside the record that it is in, outermost first."""
    by_record: dict[Instance, list[Instance]]
    fill: float
    kinds: Sequence[ValueKind] = ()
    label: str = ""
    header: str = ""
    prefix: str = ""
    suffix: str = ""
    is_label: bool = False
    unit: str = ""
    """For a number, the word after it, as in "12" "reviews"."""
    unit_of: Leaf | None = None
    is_minor: bool = False
    """It goes behind the record's main facts."""
    twins: list[SchemaType] = field(default_factory=list)
    """The types that hold the same field in records that are built differently."""

    @cached_property
    def instances(self) -> list[Instance]:
        """Those of its type that are in the chosen records."""
        return [instance for found in self.by_record.values() for instance in found]

    def absorb(self, twin: Leaf, total: int) -> None:
        """Take in the same field from records that are built differently."""
        for record, found in twin.by_record.items():
            self.by_record[record] = [*self.by_record.get(record, ()), *found]
        self.fill = len(self.by_record) / total
        self.twins += [twin.type, *twin.twins]
        for cached in ("cells", "is_constant", "values"):
            vars(self).pop(cached, None)

    @property
    def kind(self) -> Literal["text", "link", "image"]:
        """What its values are."""
        return kind_of_attribute(self.instances[0].attribute)

    def value_kind(self, share: float = USUAL) -> str | None:
        """Such as "price", if this share of its values is one."""
        return kind_of(self.values, self.kinds, share)

    @property
    def node(self) -> Node:
        """Where its first value starts."""
        return self.instances[0].nodes[0]

    @cached_property
    def element(self) -> Node:
        """The element that holds its first value."""
        nodes = self.instances[0].nodes
        return nodes[0].parent or nodes[0] if len(nodes) > 1 or nodes[0].is_text else nodes[0]

    @property
    def is_column(self) -> bool:
        """Its values are the whole cells of a data table whose rows are the records."""
        record, (first, *_) = next(iter(self.by_record.items()))
        is_cell = not first.attribute and first.nodes[0].header is not None
        return is_cell and record.nodes == (first.nodes[0].parent,)

    @property
    def is_single(self) -> bool:
        """Once per record, in a list that is a row of unlike sections or hardly ever repeats."""
        if not self.lists:
            return False
        found, elements = self.by_record.values(), len(self.lists[0].instances)
        is_list = (1 + SELDOM) * len(found) < elements < 2 * len(found)
        return len(found) > 1 and max(map(len, found)) == 1 and not is_list

    @property
    def is_struck(self) -> bool:
        """It is crossed out, as a former price is."""
        page = self.instances[0].page
        if page and (style := page.style(self.element)) and style.is_struck:
            return True
        return any(
            one.tag in ("del", "s", "strike") for one in (self.element, self.element.parent) if one
        )

    @cached_property
    def cells(self) -> dict[Instance, tuple[str, ...]]:
        """Each record's texts."""
        return {record: tuple(i.text for i in found) for record, found in self.by_record.items()}

    @cached_property
    def is_constant(self) -> bool:
        """Every record that has it says the same."""
        return len(self.cells) > 1 and (
            len(set(self.cells.values())) == 1 or (self.type.is_constant and not self.twins)
        )

    @cached_property
    def values(self) -> list[str]:
        """A sample, without the label."""
        texts = islice((text for cell in self.cells.values() for text in cell), 60)
        return [text.removeprefix(self.prefix).removesuffix(self.suffix).strip() for text in texts]


def leaves_of(records: SchemaType, kinds: Sequence[ValueKind]) -> list[Leaf]:
    owners = {instance: instance for instance in records.instances}
    leaves = [leaf for leaf in _walk(records, (), owners, len(owners)) if leaf.by_record]
    for leaf in leaves:
        leaf.kinds = kinds
        if leaf.kind == "text":
            _trim(leaf)
            _follow_rewriting(leaf)
            leaf.header = _header(leaf, records)
    texts = [leaf for leaf in leaves if not leaf.instances[0].attribute]
    labels = {label for label, value in pairwise(texts) if _labels(label, value)}
    rows = set(map(_row_markup, labels)) - {None}
    for label, value in pairwise(texts):
        # A label that only one record has is known by standing where the others do.
        is_in_line = len(label.type.instances) == 1 and _row_markup(label) in rows
        if label in labels or (is_in_line and _labels(label, value, is_marked=True)):
            label.is_label = True
            value.label = value.label or label.instances[0].text.strip(" :：-–•")
        elif _counts(label, value) and not (value in labels and _opens_a_row(value)):
            label.unit, value.unit_of = max(value.values, key=len), label
    return leaves


def _walk(
    parent: SchemaType, lists: tuple[SchemaType, ...], owners: dict[Instance, Instance], total: int
) -> Iterator[Leaf]:
    for one in parent.children:
        by_record: dict[Instance, list[Instance]] = defaultdict(list)
        for instance in one.instances:
            owner = next((owners[above] for above in instance.lineage() if above in owners), None)
            if owner is not None and instance.nodes:
                owners[instance] = owner
                by_record[owner].append(instance)
        if one.kind is Kind.BASIC:
            yield Leaf(one, lists, dict(by_record), len(by_record) / total)
            continue
        repeats = one.kind is Kind.SET and len({i.parent for i in one.instances}) < len(
            one.instances
        )
        yield from _walk(one, (*lists, one) if repeats else lists, owners, total)


def _trim(leaf: Leaf) -> None:
    """Find the label and the separators that the values carry."""
    values = [instance.text for instance in leaf.instances]
    labelled = Counter(found[0] for value in values if (found := LABEL.match(value)))
    for prefix, count in labelled.most_common(1):
        has_value = any(len(value) > len(prefix) for value in values)
        if has_value and count >= 0.9 * len(values) and (count > 1 or len(prefix) <= 20):
            leaf.prefix, leaf.label = prefix, split_label(f"{prefix} x")[0]
    openings = Counter(found[0] for value in values if (found := _LEADING_SEPARATOR.match(value)))
    for prefix, count in openings.most_common(1):
        if not leaf.prefix and 2 * count >= len(values):
            leaf.prefix = prefix
    endings = Counter(found[0] for value in values if (found := _TRAILING_SEPARATOR.search(value)))
    for suffix, count in endings.most_common(1):
        if 2 * count >= len(values):
            leaf.suffix = suffix
    # A bracket whose partner is in another node belongs to no value.
    closed = [value for value in values if value.endswith(")")]
    if not leaf.suffix and 4 * len(closed) >= len(values) and "(" not in "".join(closed):
        leaf.suffix = ")"
    if not leaf.prefix and all(value.startswith("(") and ")" not in value for value in values):
        leaf.prefix = "("


def _follow_rewriting(leaf: Leaf) -> None:
    """A pass may give instances other texts than the page has. A wrapper can only cut ends off."""
    rewritten = [one for one in leaf.instances if one.is_rewritten]
    ends = {one.shown.partition(one.text)[::2] for one in rewritten}
    if len(ends) == 1 and all(one.text in one.shown for one in rewritten):
        [(before, after)] = ends
        leaf.prefix, leaf.suffix = before.strip(), after.strip()
    elif rewritten:
        log.warning(
            "%r was rewritten as %r, which a wrapper cannot repeat: it reads what the page shows."
            " To convert values, register a kind and use --typed",
            shortened(rewritten[0].shown),
            shortened(rewritten[0].text),
        )


def _header(leaf: Leaf, records: SchemaType) -> str:
    """The header of the table column that it is in, where the rows are what repeats."""
    rows = (
        leaf.lists[-1]
        if leaf.lists and leaf.lists[-1].instances[0].nodes[0].tag == "tr"
        else records
    )
    for node in (leaf.element, *leaf.element.ancestors()):
        if node.tag in ("td", "th") and node.parent is not None:
            is_row = any(node.parent in row.nodes for row in rows.instances[:200])
            if is_row and node.header is not None:
                return node.header
            return table_headers(node.parent).get(node.column or 0, "") if is_row else ""
    return ""


def _opens_a_row(label: Leaf) -> bool:
    """Such a label names what follows, so it is not the unit of a figure before it."""
    return _row_markup(label) is not None


def _row_markup(leaf: Leaf) -> Hashable:
    """For an element that opens a row, its markup with the row's and that of the row's holder."""
    element = leaf.element
    if element.parent is None or element.parent.children[0] is not element:
        return None
    return tuple(map(markup_name, (element, *islice(element.ancestors(), 2))))


def _labels(label: Leaf, value: Leaf, *, is_marked: bool = False) -> bool:
    """Whether a leaf is fixed text that names the one after it."""
    text = label.instances[0].text
    is_marked = is_marked or text.endswith((":", "：")) or value.prefix.startswith(":")
    is_marked = is_marked or _is_within(label.element, ("dt", "th", "label")) or leads_in(text)
    is_first_cell = _is_first_of_two_cells(label.element)
    if (
        label.is_column
        or label.label
        or label.header
        or not has_words(text)
        or len(text) > LONGEST_LABEL + 1
    ):
        return False
    if not (_has_one_wording(label) or (is_marked and len(label.type.instances) == 1)):
        return False
    if value.instances[0].text.endswith(":") or (value.is_constant and not is_marked):
        return False
    if not is_marked and not is_first_cell and _stands_for_itself(label):
        return False
    shared = [record for record in value.by_record if record in label.by_record]
    if len(shared) < 0.8 * max(len(value.by_record), 0 if is_marked else len(label.by_record)):
        return False
    first, second = label.by_record[shared[0]][0].nodes[0], value.by_record[shared[0]][0].nodes[0]
    if _comes_after(first, second) or (not is_marked and _are_list_items(first, second)):
        return False
    if not (is_marked or is_first_cell) and _are_columns(first, second):
        return False  # A column that happens not to vary does not name the next.
    reach = LABEL_REACH + (len(value.lists) > len(label.lists)) * 2
    near = set(islice(first.ancestors(), LABEL_REACH if is_marked or is_first_cell else 2))
    return not near.isdisjoint(islice(second.ancestors(), reach))


def _has_one_wording(label: Leaf) -> bool:
    """Where each record was typed by hand, some have "Phone:" and some "Phone"."""
    wordings = {one.text.strip(" :：(") for one in label.type.instances}
    return label.type.is_constant or len(wordings) == 1 < len(label.type.instances)


def _stands_for_itself(leaf: Leaf) -> bool:
    """Fixed text that is a figure, a control, or a fact in an element of its own."""
    text = leaf.instances[0].text
    return (
        form_of(text) in ("number", "code")
        or bool(unit_of([text]))
        or _is_within(leaf.element, ("a", "button"))
        or (leaf.element.text == text and is_called_a_fact(leaf.element))
    )


def leads_in(text: str) -> bool:
    """Whether a short text is a sentence's way to its value, such as "by" or "Posted in"."""
    return _LEAD_IN.fullmatch(text) is not None


def _counts(number: Leaf, word: Leaf) -> bool:
    """Whether a leaf is a number, and the next one says of what."""
    stems = {value.lower().rstrip("s") for value in word.values}
    return (
        len(stems) == 1 < len(word.values)
        and word.values[0].isalpha()
        and number.by_record.keys() == word.by_record.keys()
        and all(form_of(value) in ("number", "code") for value in number.values)
        and not {number.element, number.element.parent}.isdisjoint(islice(word.node.ancestors(), 2))
    )


def _comes_after(node: Node, other: Node) -> bool:
    """For two nodes near each other, whether the first is later on the page."""
    line = {one.parent: one for one in (node, *islice(node.ancestors(), 2 * LABEL_REACH))}
    for one in (other, *islice(other.ancestors(), 2 * LABEL_REACH)):
        if one.parent is not None and one.parent in line:
            return one.parent.children.index(line[one.parent]) > one.parent.children.index(one)
    return False


def _are_list_items(node: Node, other: Node) -> bool:
    """One item of a list does not name the next."""
    items = [
        {n for n in (one, *islice(one.ancestors(), 1)) if n.tag == "li"} for one in (node, other)
    ]
    return all(items) and items[0].isdisjoint(items[1])


def _is_within(node: Node, tags: tuple[str, ...]) -> bool:
    return any(one.tag in tags for one in (node, *islice(node.ancestors(), 2)))


def _cell_of(node: Node) -> Node | None:
    return next((one for one in (node, *islice(node.ancestors(), 2)) if one.tag == "td"), None)


def _are_columns(node: Node, other: Node) -> bool:
    """Whether they are in two cells of a row like many others."""
    ours, theirs = _cell_of(node), _cell_of(other)
    if ours is None or theirs is None or ours is theirs or ours.parent is not theirs.parent:
        return False
    rows = ours.parent.parent.children if ours.parent and ours.parent.parent else []
    return sum(any(cell.text == ours.text for cell in row.children) for row in rows[:5]) > 1


def _is_first_of_two_cells(node: Node) -> bool:
    cell = _cell_of(node)
    row = cell.parent.children if cell and cell.parent else []
    return len(row) == 2 and row[0] is cell
