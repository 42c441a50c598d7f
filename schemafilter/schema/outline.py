"""A schema as a person reads it: each type with its name, fill rate and sample values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from schemafilter.schema.types import Kind, SchemaType

MOST_SAMPLES = 3
LONGEST_SAMPLE = 200
LEAST_ROOM = 24
"""Samples get at least this many columns, however deep the tree is."""


@dataclass(frozen=True)
class Outline:
    """A snapshot of a type, which later changes to the tree do not touch. ``str`` draws it."""

    id: str
    """Empty for a wrapper's field, which has only a name."""
    name: str
    kind: str
    fill: float
    """The share of the enclosing type's instances that have one."""
    count: int | None
    """How many instances it has, where that is known."""
    samples: tuple[str, ...]
    children: tuple[Outline, ...] = ()
    notes: tuple[str, ...] = ()
    """Lines that are drawn below it."""

    def __str__(self) -> str:
        return self.draw()

    def walk(self) -> Iterator[Outline]:
        yield self
        for child in self.children:
            yield from child.walk()

    def draw(self, width: int = 100) -> str:
        rows = [("", "kind", "count", "fill", "samples")]
        for branch, outline in self._branches("", ""):
            title = " ".join(filter(None, (outline.id, outline.name)))
            count = "" if outline.count is None else str(outline.count)
            rows.append(
                (
                    branch + title,
                    outline.kind,
                    count,
                    f"{outline.fill:.0%}",
                    " | ".join(outline.samples),
                )
            )
        notes = ("".join(filter(str.isprintable, note)) for note in self.notes)
        return "\n".join([draw_rows(rows, width, right=(2, 3)), *[""] * bool(self.notes), *notes])

    def _branches(self, own: str, below: str) -> Iterator[tuple[str, Outline]]:
        yield own, self
        for number, child in enumerate(self.children, 1):
            fork, stem = ("└ ", "  ") if number == len(self.children) else ("├ ", "│ ")
            yield from child._branches(below + fork, below + stem)


def draw_rows(rows: Sequence[Sequence[str]], width: int, right: Sequence[int] = ()) -> str:
    """Line up a header and its rows. The last column is cut to fit; empty ones are left out."""
    from rich.cells import cell_len, set_cell_size

    # A page's text must not reach the terminal as control codes.
    clean = [["".join(c if c.isprintable() else " " for c in cell) for cell in row] for row in rows]
    columns = [i for i in range(len(rows[0]) - 1) if any(row[i] for row in clean[1:])]
    sizes = {i: max(cell_len(row[i]) for row in clean) for i in columns}
    room = max(width - sum(size + 2 for size in sizes.values()), LEAST_ROOM)
    lines = []
    for row in clean:
        cells = []
        for i, size in sizes.items():
            gap = " " * (size - cell_len(row[i]))
            cells.append(gap + row[i] if i in right else row[i] + gap)
        last = row[-1] if cell_len(row[-1]) <= room else set_cell_size(row[-1], room - 1) + "…"
        lines.append("  ".join([*cells, last]).rstrip())
    return "\n".join(lines)


def is_template(schema_type: SchemaType) -> bool:
    """Whether a type says the same on every page, or in every record, and so holds no data."""
    if schema_type.children:
        return all(map(is_template, schema_type.children))
    if schema_type.name:
        return False
    by_page: dict[object, list[str]] = {}
    for instance in schema_type.instances:
        by_page.setdefault(instance.page, []).append(instance.text)
    first, *others = by_page.values() or [[]]
    return schema_type.is_constant or (bool(others) and all(texts == first for texts in others))


def outline_of_type(schema_type: SchemaType, *, template: bool = True, above: int = 0) -> Outline:
    """With ``template`` off, types that hold no data are left out, and so are bare wrappings."""
    children = [
        outline_of_type(child, template=template, above=len(schema_type.instances))
        for child in schema_type.children
        if template or not is_template(child)
    ]
    if not template:
        children = [child.children[0] if _only_wraps(child) else child for child in children]
    fill = len({instance.parent for instance in schema_type.instances}) / above if above else 1.0
    texts = () if schema_type.children else dict.fromkeys(filter(None, schema_type.values))
    samples = tuple(text[:LONGEST_SAMPLE] for text in list(texts)[:MOST_SAMPLES])
    kind, count = str(schema_type.kind), len(schema_type.instances)
    return Outline(
        schema_type.id, schema_type.name or "", kind, fill, count, samples, tuple(children)
    )


def _only_wraps(outline: Outline) -> bool:
    return (
        outline.kind == Kind.TUPLE
        and len(outline.children) == 1
        and outline.fill == 1
        and not outline.name
    )
