"""Learns to cut a value out of a longer text, from one example of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy

from msgspec.structs import replace

from schemafilter.errors import InputError
from schemafilter.learning.regions.examples import place_in
from schemafilter.pages.page import Page
from schemafilter.schema.steps import plain_text
from schemafilter.wrapper.apply.selecting import cut_out
from schemafilter.wrapper.model import Field, Selector
from schemafilter.wrapper.wrapper import Wrapper

_NUMBER = r"\d+(?:[.,]\d+)*"
_PIECE = re.compile(rf"{_NUMBER}|[^\W\d_]+|\s+|.")
_SEPARATORS = ",;|·•/()–—"


def with_cuts(wrapper: Wrapper, pages: Sequence[Page], example: Mapping[str, str]) -> Wrapper:
    """Return the wrapper with a field for each example, cut out where that is a part of a text."""
    read = {field.name: field for field in wrapper.data.fields}
    records = [record for page in pages for record in wrapper.read(page).records]
    rows = [{name: plain_text(record[name]) for name in read} for record in records]

    def holder(row: Mapping[str, str], name: str) -> str | None:
        names = [name] if name in read else read
        return next((one for one in names if place_in(row[one], example[name])), None)

    row = max(rows, key=lambda row: sum(bool(holder(row, name)) for name in example), default={})
    fields: list[Field] = []
    for name, value in example.items():
        source = holder(row, name) if row else None
        if source is None and name not in read:
            raise InputError(f"--example {name}: the record does not have {value!r}")
        field = read[source or name]
        is_whole = field.many or field.kind != "text" or not source
        if name in read and (is_whole or place_in(row[name], value) == (0, len(row[name]))):
            fields.append(field)
            continue
        texts = [one[field.name] for one in rows if one[field.name]]
        cut = learn_cut(row[field.name], value, texts)
        samples = list(dict.fromkeys(filter(None, (cut_out(cut, text) for text in texts))))[:3]
        select = [Selector(slot=field.slot, cut=cut)]
        fill = round(sum(bool(cut_out(cut, text)) for text in texts) / len(rows), 2)
        fields.append(
            Field(name=name, slot=f"cut:{name}", select=select, samples=samples, fill=fill)
        )
    return Wrapper(replace(deepcopy(wrapper.data), fields=fields), wrapper.name)


def learn_cut(text: str, value: str, others: Sequence[str]) -> str:
    r"""Return a pattern that cuts the value from its text, and something from most other texts.

    >>> cut = learn_cut("3 rooms, 89 m², lift", "89 m²", ["120.5 m², 5 rooms", "1 room"])
    >>> cut_out(cut, "120.5 m², 5 rooms"), cut_out(cut, "1 room")
    ('120.5 m²', '')
    """
    start, end = place_in(text, value) or (0, len(text))
    right = [one for one in _patterns(text, start, end) if cut_out(one, text) == text[start:end]]
    # A looser pattern also finds something where the value is missing, so it must find far more.
    counts = [sum(bool(cut_out(one, other)) for other in others) for one in right]
    return next(one for one, count in zip(right, counts, strict=True) if 2 * count >= max(counts))


def _patterns(text: str, start: int, end: int) -> Iterator[str]:
    """From those that say what the value is, to those that only say where it stands."""
    before, value, after = text[:start], text[start:end], text[end:]
    word_before = re.search(r"[^\W\d_]{2,}[.:#]*\s*$", before)
    word_after = re.match(r"\s*[^\W\d_]+", after)
    form = _form(value)
    has_figures = any(map(str.isdigit, value))
    if has_figures and not re.fullmatch(_NUMBER, value):
        yield f"({form})"
    if word_after:  # "3 rooms" is "1 room" elsewhere.
        yield f"({form}){_form(word_after[0].removesuffix('s'))}"
    stop = _form(after.strip()[:1]) if after.strip()[:1] in _SEPARATORS else _form(after.split()[0])
    anything = rf"(.+?)\s*(?:{stop}|$)" if after.strip() else "(.+)"
    if word_before:
        yield _form(word_before[0]) + (f"({form})" if re.fullmatch(_NUMBER, value) else anything)
    if (mark := before.strip()[-1:]) and mark in _SEPARATORS:
        part = re.escape(mark)
        yield rf"^.*{part}\s*{anything}" if not after.strip() else "(?!)"
        yield rf"^(?:[^{part}]*{part}){{{before.count(mark)}}}\s*{anything}"
    yield rf"^(?:\S+\s+){{{len(before.split())}}}{anything}"
    yield f"({form})"
    yield rf"^.{{{start}}}(.{{{len(value)}}})"


def _form(text: str) -> str:
    """Any number for a number, and any spacing for a space."""
    pieces = _PIECE.findall(text)
    return "".join(
        _NUMBER if one[0].isdecimal() else r"\s*" if one.isspace() else re.escape(one)
        for one in pieces
    )
