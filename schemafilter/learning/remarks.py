"""Tells the user what was decided, what of it is a guess, and what would settle that."""

from __future__ import annotations

import logging
import re
import shlex
from collections.abc import Collection
from statistics import fmean

from schemafilter.doubts import doubt
from schemafilter.learning.columns.rating import SURE, Column
from schemafilter.learning.deciding import Option, Outcome
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.schema.types import Instance
from schemafilter.values.comparing import same_value
from schemafilter.values.quoting import shortened
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Decision

log = logging.getLogger("schemafilter")

SURE_OF_THE_SHAPE = 0.92
SURE_OF_THE_RECORDS = 0.75
SURE_OF_A_TABLE = 0.6
"""A choice that is less likely than this is announced as a guess. A wrong shape spoils the whole
table, so it must be surest. For a table that nobody asked for, it is the mean over its columns."""
NOTABLE = 0.02
"""A list that is less likely than this is not worth a mention."""
MISCOUNT = 0.1
"""A wrapper that misses or adds this share of the chosen records has not caught their template."""


def remark_on_records(outcome: Outcome) -> list[Decision]:
    """Return the decisions that were left to the models."""
    chosen, ranking = outcome.chosen, outcome.ranking
    choices, ranked = chosen.choices, chosen.ranked
    if choices.region is not None or not ranking.ranked:
        return []
    options = [chosen, *outcome.rivals]
    is_list = min(1.0, 1 - sum(option.probability for option in options if not option.ranked))
    other_list = next((option for option in outcome.rivals if option.ranked), None)
    is_a_guess, decisions = not choices.known.rows, []
    if ranked:
        answer = f"a list of {len(ranked.region.records)} ({ranked.region})"
        hint = " If each page is one record, use --records page." * (choices.records == "auto")
        log.info("Records: %s. --region N picks another.%s", answer, hint)
        sure = min(1.0, chosen.probability / max(is_list, 1e-9))
        reasons = ranking.reasons_for_the_best()
        decisions.append(_decision("which list", answer, sure, reasons, other_list))
        if other_list and sure < SURE_OF_THE_RECORDS and is_a_guess:
            _doubt(f"which list holds the records: {answer} is {sure:.0%} likely", sure, other_list)
        else:
            _mention_other_lists(outcome)
    else:
        hint = f" For a list on them, use {_offer(other_list)}" if other_list else ""
        log.info("Each page looks like one record (--records page).%s", hint)
    if choices.records == "auto":
        answer = "each page has a list" if ranked else "each page is one record"
        sure = is_list if ranked else 1 - is_list
        rival = next(
            (option for option in outcome.rivals if bool(option.ranked) != bool(ranked)), None
        )
        reasons = ranking.reasons_for_the_shape(is_list=bool(ranked))
        decisions.append(_decision("list or page", answer, sure, reasons, rival))
        if rival and sure < SURE_OF_THE_SHAPE and is_a_guess:
            _doubt(f"that {answer}: it is {sure:.0%} likely", sure, rival)
    return decisions if is_a_guess else []


def _mention_other_lists(outcome: Outcome) -> None:
    """A like table may well hold more of the records, so it is a doubt."""
    chosen = outcome.chosen.ranked
    assert chosen is not None
    ours = {node for record in chosen.region.records for node in record.nodes}
    first = chosen.region.records[0].nodes[0]
    for other in outcome.ranking.ranked[:9]:
        row = other.region.records[0].nodes[0]
        is_apart = all(ours.isdisjoint(record.nodes) for record in other.region.records)
        are_tables = is_apart and row.is_grid_row and first.is_grid_row
        shared = {cell.header for cell in row.children} & {cell.header for cell in first.children}
        is_alike = len(row.children) == len(first.children) or len(shared) > 1 or shared == {""}
        if are_tables and is_alike:
            doubt(
                f"that another table holds no records: {other}", remedy=f"--region {other.number}"
            )
        elif is_apart and (other.probability >= NOTABLE or are_tables):
            log.info("  --region %d: %s", other.number, other)


def _flag(option: Option) -> str:
    return f"--region {option.ranked.number}" if option.ranked else "--records page"


def _offer(option: Option) -> str:
    return f"{_flag(option)}: {option.ranked or 'one record for each page'}"


def _doubt(message: str, probability: float, rival: Option) -> None:
    other = rival.ranked or "one record for each page"
    doubt(f"{message}. Its rival is {other}", probability=probability, remedy=_flag(rival))


def _decision(
    question: str, answer: str, confidence: float, features: list[str], rival: Option | None
) -> Decision:
    offer = _offer(rival) if rival else ""
    return Decision(
        question=question,
        answer=answer,
        confidence=round(confidence, 2),
        features=features,
        rival=offer,
    )


def remark_on_columns(option: Option) -> None:
    """An asked column is doubted by itself, and those of a plain table if most of them are weak."""
    choices, columns = option.choices, option.columns
    if choices.known.rows and option.leaves.all:
        option.steering.remark_on(columns)
    if choices.columns:
        for column in columns:
            _remark_on_asked(column, option)
    elif option.leaves.all:
        _remark_on_plain(option)
    for column in (column for column in columns if column.leaves and column.support is None):
        _remark_on_contradiction(column, option)


def _remark_on_asked(column: Column, option: Option) -> None:
    page = option.candidates.pages[0].name
    if column.confidence < SURE:
        _doubt_column(column, page)
    elif not (column.leaves or column.columns):
        log.warning("%s: %s is not found, so it is null.%s", page, column.name, _nearest(column))


def _remark_on_plain(option: Option) -> None:
    rater, page = option.rater, option.candidates.pages[0].name
    if left := rater.left_out:
        example = shortened(left[0].values[0])
        doubt(
            f"that {len(left)} lesser fields, such as {example!r}, are not wanted",
            remedy="--all-fields",
        )
    judged = [c for c in option.columns if c.confidence < 1 and c.leaves[0].source != "address"]
    weak = sorted(judged, key=lambda column: column.confidence)
    if not option.leaves.is_list and weak and fmean(c.confidence for c in weak) < SURE_OF_A_TABLE:
        _doubt_column(weak[0], page)


def _doubt_column(column: Column, page: str) -> None:
    sure, taken = column.confidence, column.leaves[0].values[0] if column.leaves else None
    what = "that it is not there" if taken is None else repr(shortened(taken))
    message = f"of {column.name} on {page}: {what} is {sure:.0%} likely.{_nearest(column)}".rstrip(
        "."
    )
    offered = (leaf.values[0] for leaf in (*column.rivals, *column.leaves) if not leaf.is_many)
    value = next((text for text in offered if len(text) < 200), None)
    remedy = value and f"--example {shlex.quote(f'{column.name}={value}')}"
    doubt(message, page=page, field=column.name, probability=sure, remedy=remedy)


def _nearest(column: Column) -> str:
    quoted = [repr(shortened(leaf.values[0])) for leaf in column.rivals]
    return f" Nearest: {', '.join(quoted)}." if quoted else ""


def _remark_on_contradiction(column: Column, option: Option) -> None:
    """A page may show one price or stock, and declare another to machines."""
    name = option.rater.names(column.name)
    if option.leaves.is_list or name.meaning not in ("price", "availability"):
        return
    rated = option.rater.rate(name)
    declared = [
        r.leaf
        for r in rated
        if r.leaf.address.startswith(("jsonld:", "microdata:"))
        and r.leaf.address.endswith(name.meaning)
    ]
    shown = [r.leaf for r in rated if not r.leaf.address and r.probability > 0.1]
    if not (declared and shown and column.leaves[0] in (declared[0], shown[0])):
        return
    for record in option.leaves.sample:
        texts = [_text(leaf, record) for leaf in (shown[0], declared[0], column.leaves[0])]
        stated = re.sub(r"^(\d+\.\d\d)0+$", r"\1", texts[1])  # Its point marks no thousands.
        if all(texts) and record.page and not same_value(texts[0], stated, loosely=True):
            doubt(
                f"of {column.name} on {record.page.name}: the page shows {texts[0]!r}, but its"
                f" embedded data says {texts[1]!r}. Taking {texts[2]!r}",
                page=record.page.name,
                field=column.name,
            )
            return


def _text(leaf: Leaf, record: Instance) -> str:
    return " ".join(leaf.cells.get(record, ()))


def check_count(chosen: int, readings: Collection[Reading]) -> None:
    """Raise a doubt if a wrapper finds other records than the list that it was made for."""
    found = sum(len(reading.records) for reading in readings)
    if not any(reading.misfit for reading in readings) and abs(found - chosen) > MISCOUNT * chosen:
        doubt(
            f"that the wrapper takes the right records: the list has {chosen},"
            f" and it finds {found}",
            remedy="--report report.html",
        )
