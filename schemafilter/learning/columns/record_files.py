"""What the columns of records without pages mean. Their rows are weighed as a page's table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

from schemafilter.classify.model import Model
from schemafilter.classify.values import spaced_sample
from schemafilter.doubts import doubt
from schemafilter.learning.columns.assignment import assign
from schemafilter.learning.columns.names import Names
from schemafilter.learning.columns.rating import SURE, Rater
from schemafilter.learning.leaves.gathering import MOST_RECORDS, Leaves
from schemafilter.learning.leaves.leaf import Leaf, kind_of_address
from schemafilter.pages.addresses import ADDRESS_ATTRIBUTES
from schemafilter.pages.load import parse_page
from schemafilter.plugin.registry import Registry
from schemafilter.schema.steps import Columns, Record, plain_text
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.values.vocabulary import plain_words


class RecordColumns:
    """``labels`` are what the pages showed beside some of the keys' values."""

    def __init__(
        self,
        records: Sequence[Record],
        registry: Registry,
        model: Model,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        some = spaced_sample(records, MOST_RECORDS)
        self.keys = [key for key in dict.fromkeys(k for row in some for k in row) if key[:1] != "_"]
        head = "".join(f"<th>{escape((labels or {}).get(key, key))}</th>" for key in self.keys)
        cells = ("".join(_cell(key, plain_text(row.get(key))) for key in self.keys) for row in some)
        body = "".join(f"<tr>{row}</tr>" for row in cells)
        page = parse_page(f"<table><thead><tr>{head}<th></th></tr></thead><tbody>{body}</tbody>")
        rows = [Instance(page, [node]) for node in page.body.walk() if node.tag == "tr"][1:]
        columns = (_values_in(rows, column) for column in range(len(self.keys)))
        table = SchemaType(Kind.SET, rows, [SchemaType(Kind.BASIC, v) for v in columns if v])
        self._names = Names(registry.vocabularies.values(), registry.kinds)
        self._rater = None
        if table.children:
            leaves = Leaves(table, list(registry.kinds.values()), only_basic=True)
            self._rater = Rater(leaves, model, registry, self._names, [])

    def chances(self, names: Sequence[str] = ()) -> dict[str, dict[str, float]]:
        """For each key, the probability of each name: these, or else those that the model knows."""
        found: dict[str, dict[str, float]] = {key: {} for key in self.keys}
        if rater := self._rater:
            for name in list(map(self._names, names)) or rater.pairs.usual:
                fitting = [leaf for leaf in rater.leaves.all if leaf.kind == name.kind]
                for rated in rater.rate(name, among=fitting):
                    found[self._key_of(rated.leaf)][name.text] = rater.confidence(rated)
        return found

    def step_for(self, names: Sequence[str], source: str) -> Columns:
        """Return the step that gives each name its column. A key that is spelt alike has it."""
        spelt = {plain_words(key): key for key in self.keys}
        columns = {name: spelt.get(plain_words(name)) for name in names}
        if rater := self._rater:
            taken = [leaf for leaf in rater.leaves.all if self._key_of(leaf) in columns.values()]
            asked = [self._names(name) for name, key in columns.items() if key is None]
            for column in assign(rater, asked, taken):
                columns[column.name] = key = (
                    self._key_of(column.leaves[0]) if column.leaves else None
                )
                if key and column.confidence < SURE:
                    message = (
                        f"of {column.name} in {source}: {key} is {column.confidence:.0%} likely"
                    )
                    doubt(message, field=column.name, probability=column.confidence)
        return Columns(columns)

    def _key_of(self, leaf: Leaf) -> str:
        line = (leaf.node, *leaf.node.ancestors())
        return self.keys[next(node.column for node in line if node.column is not None)]


def _cell(key: str, text: str) -> str:
    inner = escape(text)
    if text.startswith(("http://", "https://", "/")) and " " not in text:
        is_picture = kind_of_address(text, key) == "image"
        inner = f'<img src="{inner}">' if is_picture else f'<a href="{inner}"></a>'
    return f'<td class="{escape("-".join(key.split()))}">{inner}</td>'


def _values_in(rows: Sequence[Instance], column: int) -> list[Instance]:
    values = []
    for row in rows:
        cell = row.nodes[0].children[column]
        inner = cell.children[0] if cell.children else cell
        attribute = ADDRESS_ATTRIBUTES.get(inner.tag)
        values.append(row.child(inner, attribute=attribute) if attribute else row.child(cell))
    return [value for value in values if value.text]
