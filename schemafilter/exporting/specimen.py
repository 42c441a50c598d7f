"""Selectors for a wrapper that has none, such as one that an earlier release saved.

The compiler needs pages. These are made up from the template, which says what was in the real ones.
"""

from __future__ import annotations

from html import escape

from msgspec.structs import replace

from schemafilter.errors import InputError
from schemafilter.learning.compile.selectors import compile_selectors
from schemafilter.pages.load import parse_page
from schemafilter.pages.nodes import TEXT
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.model import Ancestor, Compiled, Part, WrapperFile

_TEXTS = {
    "number": "12",
    "code": "a12",
    "dated": "on May 12",
    "phrase": "so " * 10,
    "prose": "so " * 40,
}


def selectors_from_template(data: WrapperFile) -> Compiled:
    if data.records == "page":
        html = _markup(replace(data.template, tag="body"), 0)
    else:
        # The last record has only the usual parts, so that no selector counts on the others.
        records = "".join(_children(data.template, least) for least in (0, 0, 0.5))
        html = "".join(_around(path[1:], records) for path in data.locator.paths)
    reader = Reader(data)
    page = parse_page(f"<!doctype html>{html or '<p>'}")
    found = [record for record in reader.unvetted(reader.aligner_for(page)) if record.nodes]
    if not found:
        raise InputError(
            "no selector finds this wrapper's records. Learn it again, and export that"
        )
    return replace(compile_selectors(reader, [Reading(found=found, page=page)]), needs="plain tree")


def _around(path: list[Ancestor], inside: str) -> str:
    for step in reversed(path):
        inside = _element(step, "") * (step.nth or 0) + _element(step, inside)
    return inside


def _element(part: Part | Ancestor, inside: str, attributes: str = "") -> str:
    attributes += f' id="{escape(part.id)}"' * bool(part.id)
    attributes += f' class="{escape(" ".join(part.classes).replace("#", "1"))}"' * bool(
        part.classes
    )
    return f"<{part.tag}{attributes}>{inside}</{part.tag}>"


def _markup(part: Part, least: float) -> str:
    text = _TEXTS.get(part.form, "so")
    if part.label and not any(child.label == part.label for child in part.children):
        text = escape(f"{part.label}: ") + text * bool(part.text)
    elif part.children:
        text = ""
    if part.tag == TEXT:
        return text + '<a href="/so">so</a>' * bool(part.attributes) + "<br>"
    attributes = "".join(f' {name}="/so.png"' for name in ("src", "href", *part.attributes))
    return _element(part, text + _children(part, least), attributes)


def _children(part: Part, least: float) -> str:
    pieces: list[str] = []
    labels = {child.label for child in part.children}
    for child in (child for child in part.children if child.share >= least):
        pieces += ["<td></td>"] * ((child.column or 0) - len(pieces))
        is_unnamed = child.strict and child.column is None and child.after not in {"", *labels}
        label = escape(f"{child.after}:") * is_unnamed
        pieces.append(label + _markup(child, least) * (1 + (child.repeats and bool(part.tag))))
    return "".join(pieces)
