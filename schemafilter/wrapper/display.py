"""How a notebook draws records and wrappers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from schemafilter.schema.steps import plain_text
from schemafilter.values.controls import without_controls
from schemafilter.wrapper.columns import shown_fields
from schemafilter.wrapper.model import WrapperFile

MOST_ROWS = 30
LONGEST_CELL = 120


class Records(list[dict[str, Any]]):
    """A list of dicts that a notebook draws as a table."""

    def _repr_html_(self) -> str:
        header = list(self[0]) if self else []
        rows = ([record.get(key) for key in header] for record in self[:MOST_ROWS])
        shown = f", of which {MOST_ROWS} are shown" if len(self) > MOST_ROWS else ""
        return _table(f"Records: {len(self):,}{shown}", header, rows)


def wrapper_as_html(data: WrapperFile) -> str:
    rows = (
        (one.name, one.kind + " list" * one.many, f"{one.fill:.0%}", " | ".join(one.samples))
        for one in shown_fields(data)
    )
    caption = f"Wrapper for {'a list' if data.records == 'list' else 'one record a page'}"
    return _table(caption, ("field", "kind", "fill", "samples"), rows)


def _table(caption: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [_row("th", header), *(_row("td", row) for row in rows)]
    # These classes keep MathJax from reading what stands between two prices as a formula.
    opening = f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}</caption>'
    return "\n".join([opening, *lines, "</table>"])


def _row(tag: str, values: Sequence[Any]) -> str:
    texts = (without_controls(plain_text(value)) for value in values)
    short = (text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…" for text in texts)
    return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in short)}</tr>"
