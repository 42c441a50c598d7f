"""How well a value on a page agrees with what a person gave as right."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from urllib.parse import unquote

from rapidfuzz.distance import Indel

from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.pages.addresses import ADDRESS_ATTRIBUTES, address_in
from schemafilter.schema.types import Instance
from schemafilter.values.comparing import same_value
from schemafilter.values.finding import values_in
from schemafilter.wrapper.apply.assembly import absolute

Cell = str | Sequence[str]
Row = Mapping[str, Cell | None]
"""An example. None says that the record lacks the column, and a missing key says nothing."""

EXACT, SAME, RESPELT, NEARLY = 1.0, 0.95, 0.85, 0.6
"""The very text; the same letters and digits; the same value in another spelling, such as a date
without its time; and the same but for a word or so."""
MOST_OF = 0.75
SHORT_VALUE = 60
"""Characters. Only a short text can be another spelling of a value, or must be found whole."""

_NOT_A_LETTER = re.compile(r"[\W_]+")


@lru_cache(maxsize=1 << 15)
def letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


def agreement(cell: str, text: str) -> float:
    """From 0 to 1.

    >>> [agreement("$4.50", text) for text in ("$4.50", "$ 4.50", "4.5", "$450")]
    [1.0, 0.95, 0.85, 0.0]
    """
    if cell == text:
        return EXACT
    ours, theirs = letters(cell), letters(text)
    if ours == theirs and _figures(cell) == _figures(text):
        return SAME * bool(ours)
    if max(len(cell), len(text)) <= SHORT_VALUE and _figures(cell) and _figures(text):
        if _is_respelt(cell, text):
            return RESPELT
        if len(_figures(cell)) == 1 and _figures(cell) != _figures(text):
            return 0.0
    short, long = sorted((ours, theirs), key=len)
    if len(short) < MOST_OF * len(long):
        return 0.0
    if short in long:
        return NEARLY + (RESPELT - NEARLY) * max(0.0, 10 * len(short) / len(long) - 9)
    is_alike = len(short) > SHORT_VALUE and Indel.normalized_similarity(short, long) > RESPELT
    return NEARLY * is_alike


@lru_cache(maxsize=1 << 15)
def _figures(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+(?:[.,]\d+)*", text)) if len(text) <= SHORT_VALUE else ()


def _is_respelt(cell: str, text: str) -> bool:
    ours, theirs = values_in(cell), values_in(text)
    if cell in ours.get("date", ()):
        is_a_date = text in theirs.get("date", ()) and "day" in ours and "day" in theirs
        has_no_time = "time" not in ours or "time" in theirs
        return is_a_date and has_no_time and same_value(ours["day"][0], theirs["day"][0])
    amounts = [(*found.get("price", ()), *found.get("number", ())) for found in (ours, theirs)]
    if cell in amounts[0] and text in amounts[1] and "number" in ours and "number" in theirs:
        return same_value(cell, text) or same_value(ours["number"][0], theirs["number"][0])
    return bool(ours.keys() & theirs.keys() & {"phone", "time"}) and same_value(cell, text)


def agreement_in(cell: Cell, leaf: Leaf, record: Instance, base: str | None = None) -> float:
    """The same for what a leaf has in one record. A list is compared item by item."""
    texts = leaf.cells.get(record)
    if not texts:
        return 0.0
    if not isinstance(cell, str):
        if len(cell) > 1 and not leaf.is_many:
            return NEARLY * agreement(" ".join(cell), " ".join(texts)) * (len(cell) < 4)
        items = set(map(letters, texts))
        if items.isdisjoint(map(letters, cell)) and len(texts) != len(cell):
            return 0.0
        found = (
            EXACT if letters(i) in items else max(agreement(i, t) for t in texts) for i in cell
        )
        return (
            2 * sum(found) / (len(cell) + max(len(texts), 1)) if len(texts) < 5 * len(cell) else 0.0
        )
    if leaf.kind != "text" or cell.startswith(("http://", "https://")):
        base = (record.page and record.page.url) or base
        same = _bare(absolute(cell, base)) == _bare(absolute(texts[0], base))
        return same * (EXACT if leaf.kind != "text" and not leaf.is_many else NEARLY)
    return agreement(cell, (", " if leaf.is_many else " ").join(texts)) * (
        SAME if leaf.is_many else 1
    )


def _bare(address: str) -> str:
    return unquote(address).partition("//")[2].removeprefix("www.") or unquote(address)


def pair_rows(
    rows: Sequence[Row], records: Sequence[Instance], *, respell: bool = False
) -> dict[int, tuple[Instance, float]]:
    """Give each row a record of its own that shows its cells, with the share that it shows.

    ``respell`` also looks for other spellings, which is slow.
    """
    said = [_all_said(record) for record in records]
    everything = "".join(said)
    pairs: dict[int, tuple[Instance, float]] = {}
    free, last = list(range(len(records))), 0
    for number, row in enumerate(rows):
        cells = [_first(cell) for name, cell in row.items() if cell and name[0] != "_"]
        shown = [key for key in map(_key_of, cells) if key in everything]
        hidden = [cell for cell in cells if _key_of(cell) not in everything] * respell
        best, most = None, 0
        for at in (*free[last:], *free[:last]) if shown or hidden else ():  # Rows come in order.
            if is_on(row, records[at]):
                count = sum(key in said[at] for key in shown)
                count += sum(_is_respelt_in(cell, records[at]) for cell in hidden)
                best, most = (at, count) if count > most else (best, most)
                if count == len(shown) + len(hidden):
                    break
        if best is not None:
            pairs[number], last = (records[best], most / len(cells)), free.index(best)
            free.pop(last)
    return pairs


def is_on(row: Row, record: Instance) -> bool:
    """An example may say which page it is from, by any path to a file of that name."""
    if not (page := row.get("_page")) or record.page is None:
        return True
    return file_of(str(page)) == file_of(record.page.name)


def file_of(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _first(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell[0]


def _key_of(cell: str) -> str:
    if cell.startswith(("http://", "https://")):
        return letters(re.split("[/?]", unquote(cell).rstrip("/"))[-1])[-SHORT_VALUE:]
    return letters(cell)[:SHORT_VALUE]


def _all_said(record: Instance) -> str:
    return letters(record.text) + _NOT_A_LETTER.sub("", "".join(_stated_in(record)).casefold())


def _stated_in(record: Instance) -> Iterator[str]:
    """What the attributes, the hidden texts and a whole page's embedded data say."""
    data = record.page.data if record.page and record.nodes[0].tag == "body" else None
    for node in (node for top in (*record.nodes, *filter(None, [data])) for node in top.walk()):
        if node.is_text:
            yield node.text
        else:
            if node.tag in ADDRESS_ATTRIBUTES:
                yield unquote(address_in(node.element, ADDRESS_ATTRIBUTES[node.tag]) or "")
            yield from (
                value for name, value in node.element.items() if name not in ("class", "style")
            )


def _is_respelt_in(cell: str, record: Instance) -> bool:
    texts = (record.text, *_stated_in(record))
    short = (text for text in texts if len(text) <= 5 * SHORT_VALUE)
    found = (value for text in short for values in values_in(text).values() for value in values)
    return any(agreement(cell, value) >= RESPELT for value in found)
