"""Finds the asked names among the columns of records that come without pages."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

from schemafilter.classify.decisions import Scorer
from schemafilter.learning.asked.assignment import assign
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import RecordEvidence
from schemafilter.learning.asked.remarks import remark_on
from schemafilter.learning.asked.scoring import DECISION
from schemafilter.pages.load import parse_page
from schemafilter.schema.steps import Columns, Record, plain_text
from schemafilter.values.vocabulary import plain_words
from schemafilter.wrapper.apply.selecting import Scope

MOST_ROWS = 24


def columns_for(
    names: Sequence[AskedName], records: Sequence[Record], source: str, labels: Mapping[str, str]
) -> Columns:
    """Return the step that gives each name its column. The rows are weighed as a page's table."""
    keys = [key for key in dict.fromkeys(key for one in records for key in one) if key[:1] != "_"]
    spelt = {plain_words(key): key for key in keys}
    columns = {one.name: spelt.get(plain_words(one.name)) for one in names}
    keys = [key for key in keys if key not in columns.values()]
    open_names = [one for one in names if columns[one.name] is None]
    if not (open_names and records):
        return Columns(columns)
    some = records[:: len(records) // MOST_ROWS + 1]
    head = "".join(f"<th>{escape(labels.get(key, key))}</th>" for key in keys)
    body = "".join(
        f"<tr>{''.join(_cell(key, plain_text(one.get(key))) for key in keys)}</tr>" for one in some
    )
    table = f"<table><thead><tr>{head}<th></th></tr></thead><tbody>{body}</tbody></table>"
    page = parse_page(table, name=source)
    rows = [node for node in page.body.walk() if node.tag == "tr"][1:]
    evidence = [RecordEvidence(Scope(page, [row])) for row in rows]
    for one in assign(open_names, evidence, Scorer.load(DECISION)):
        remark_on(one, evidence)
        nodes = (answer.candidates[0].node for answer in one.answers if answer)
        lines = ((node, *node.ancestors()) for node in nodes if node)
        votes = [cell.column for line in lines for cell in line if cell.column is not None]
        columns[one.asked.name] = keys[max(votes, key=votes.count)] if votes else None
    return Columns(columns)


def _cell(key: str, text: str) -> str:
    inner = escape(text)
    if text.startswith(("http://", "https://", "/")) and " " not in text:
        inner = f'<a href="{inner}"><img src="{inner}"></a>'
    return f'<td class="{escape("-".join(key.split()))}">{inner}</td>'
