"""The features of one candidate for one name: the words around it, and its value."""

from __future__ import annotations

import re
from itertools import islice
from math import log1p

from schemafilter.learning.asked.candidates import Candidate, RecordText
from schemafilter.learning.asked.names import AskedName
from schemafilter.learning.asked.records import (
    ISO_DAY,
    STRUCK,
    Features,
    RecordEvidence,
    comparable,
)
from schemafilter.pages.nodes import Node
from schemafilter.values.datatypes import DATA_TYPES
from schemafilter.values.tokens import shape_of, words_of
from schemafilter.values.vocabulary import plain_words

_DATE = re.compile(DATA_TYPES["date"], re.IGNORECASE)
_CURRENCY = re.compile(DATA_TYPES["currency"], re.IGNORECASE)
_FIGURE = re.compile(r"\d(?:[\d.,'’ ]*\d)?")
_WORD = re.compile(r"\b[^\W\d_]{4,}\b")
_STRAY_CODE = re.compile(r"^\S*\d{3}\S* ?[-–—:|] |\(\S*\d{5}\S*\)")
_OTHER_THINGS = re.compile(
    r"\b(?:reviews?|breadcrumb|item list|related|similar|comments?|web site|image"
    r"|video|media|photo|organization|publisher|shipping|return|is part of|person)\b"
)
"""In JSON-LD, what stands under these is not said of the page's main thing."""


def features_of(asked: AskedName, one: Candidate, record: RecordEvidence) -> Features:
    row = _of_value(asked, one, record)
    row[f"from {one.source}"] = 1.0
    row["unseen in a list"] = not record.scope.is_page and one.source in ("attribute", "meta")
    key = one.key
    if one.node is not None:
        place = record.place(one.node)
        row.update(place.features)
        row["struck"] = row["struck"] and asked.is_unlike(STRUCK)
        key = key or place.stated
        row.update(_of_labels(asked, one, one.first or one.node, record.text))
        if row["own label"] and not one.label:
            row["look-alikes"] = 0.0  # The rows of a table of facts differ by their labels.
        elif record.scope.is_page and record.leads_its_look_alikes(one.node):
            row["first of look-alikes"] = bool(row.pop("look-alikes"))
        row["in a card"] = record.scope.is_page and record.is_in_a_card(one.node)
        own, near, far = place.own, place.near, place.far
        if one.items and one.first:
            inner = record.place(one.first)
            own, near = inner.own + own, inner.near + near
            row["items are list items"] = one.first.tag in ("li", "ul", "ol")
            row["items are numbered"] = bool(one.first.parent and one.first.parent.tag == "ol")
            row["several sorts of text"] = row["several lines"] = row["several blocks"] = False
            row["items fill it"] = min(1.0, len(one.value) / (record.text.size[one.node] or 1))
        for where, names in (("class", own), ("class above", near), ("class far above", far)):
            if names:
                row[where] = max(map(asked.likeness, names))
                row[f"unlike {where}"] = any(map(asked.is_unlike, names))
    if key:
        is_declared = one.source not in ("script", "attribute")
        where, likeness = "property" if is_declared else "key", asked.likeness(key)
        row[where], row[f"exact {where}"] = likeness, likeness == 1
        row["another property"] = is_declared and not likeness
        row["spelt as asked"] = row.get("spelt as asked") or asked.is_spelt_in(key)
        row["unlike key"] = asked.is_unlike(key)
        row["rival values"] = log1p(one.rivals - 1) / 2
    if one.source == "linked":
        row["property above"] = asked.likeness(one.path)
        row["of another thing"] = bool(_OTHER_THINGS.search(one.path)) or asked.is_unlike(one.path)
        row["deep property"] = one.way.fact.count(".") / 3 if one.way else 0
    named = max(row.get(where, 0) for where in _NAMING)
    row["best name"], row["unnamed"] = named, not named
    return row


_NAMING = ("own label", "header", "class", "property", "key", "heading", "words in the value")


def _of_labels(asked: AskedName, one: Candidate, node: Node, text: RecordText) -> Features:
    before, after, heading = text.before(node), text.after(node), text.heading[node]
    is_set_off = bool(one.label) or (before is not None and _is_label(before, node, text))
    label = plain_words(one.label) or plain_words(before.text if before else "")
    header = plain_words(text.header(node))
    likeness = asked.likeness(label) if one.source != "attribute" or one.path == "href" else 0
    row: Features = {
        "own label": likeness * (1.0 if is_set_off else 0.6),
        "exact label": likeness == 1,
        "label runs on": asked.form in ("name", "text") and one.label.strip()[-1:].isalpha(),
        "another label": is_set_off and bool(label) and not likeness and asked.form != "choice",
        "unlike label": asked.is_unlike(label),
        "spelt as asked": asked.is_spelt_in(label) or asked.is_spelt_in(header),
        "header": asked.likeness(header),
        "exact header": asked.likeness(header) == 1,
        "another form": asked.is_of_another_form(header)
        or (is_set_off and asked.form != "choice" and asked.is_of_another_form(label)),
        "another header": bool(header) and not asked.likeness(header),
        "unlike header": asked.is_unlike(header),
    }
    if after:
        row["words after"] = asked.likeness(plain_words(after.text))
    if heading and text.size[heading] < 60:
        words = plain_words(heading.text)
        gap = abs(text.start[node] - text.start[heading] - text.count[heading])
        row["heading"] = asked.likeness(words) / (1 + gap / 4)
        row["unlike heading"] = asked.is_unlike(words)
    if asked.form in ("link", "image") and text.size[node] < 200:
        row["length of the link's text"] = log1p(text.size[node]) / 3
        row["own label"] = max(row["own label"], asked.likeness(plain_words(node.text)))
    return row


def _is_label(before: Node, node: Node, text: RecordText) -> bool:
    """A label has a colon, or stands out, or is all that shares an element with its value."""
    if before.text.endswith((":", "：")) or node.text.startswith(":"):
        return True
    if any(
        one.tag in ("th", "dt", "label", "b", "strong") for one in islice(before.ancestors(), 2)
    ):
        return True
    pair = next((one for one in node.ancestors() if text.count[one] > text.count[node]), None)
    return text.count[pair] == text.count[node] + 1 and text.start.get(pair) == text.start[before]  # type: ignore[arg-type]


def _holds_more(item: Node, text: RecordText) -> bool:
    return sum(not one.is_inline and text.count[one] > 0 for one in item.children) > 1


def _is_a_piece(node: Node, text: RecordText) -> bool:
    """Bare digits beside more of them, as the cents of a price are."""
    at, whole = text.start[node], node.text.strip(".,")
    beside = (*text.texts[max(0, at - 1) : at], *text.texts[at + 1 : at + 2])
    holders = set(islice(node.ancestors(), 2))
    return whole.isdigit() and any(
        one.text.strip(".,").isdigit() and not holders.isdisjoint(islice(one.ancestors(), 2))
        for one in beside
    )


def _has_a_currency(node: Node, text: RecordText) -> bool:
    """In the text itself, or alone in the next one on either side."""
    at, end = text.start[node], text.start[node] + text.count[node]
    beside = [one.text for one in (*text.texts[max(0, at - 1) : at], *text.texts[end : end + 1])]
    around = node.parent.text if node.parent and text.size[node.parent] < 40 else node.text[:200]
    return bool(_CURRENCY.search(around)) or any(map(_CURRENCY.fullmatch, beside))


def _is_unlike_its_form(value: str, form: str) -> bool:
    if form in ("title", "name"):
        is_figures = sum(map(str.isalpha, value)) <= sum(map(str.isdigit, value))
        return is_figures and not (_WORD.search(value) and not _DATE.search(value))
    if form == "code":
        return bool(
            re.search(r"\d \w[a-z]{3}|\d:\d\d\b|^\W?\d+[.,]\d\d\W*$", value)
            or _DATE.fullmatch(value)
        )
    return form == "money" and bool(re.search(r"\d{8}|^[A-Za-z]\d{5}", value))


def _of_value(asked: AskedName, one: Candidate, record: RecordEvidence) -> Features:
    value = one.items[0] if one.items else one.value
    head = value[:200]
    plain, words, size = comparable(head, "text"), head.split(), len(head) or 1
    likeness = asked.likeness(plain_words(head)) if len(head) < 60 else 0.0
    row: Features = {
        "any": 1.0,
        "in a list's record": not record.scope.is_page,
        "length": log1p(len(value)) / 3,
        "very short": len(plain) < 3,
        "long": len(value) > 80,
        "one word": len(words) == 1,
        "digits": sum(map(str.isdigit, head)) / size,
        "no digits": not any(map(str.isdigit, head)),
        "capitals": sum(not word[0].islower() for word in words) / (len(words) or 1),
        "commas": min(2, head.count(",")) / 2,
        "ends a sentence": value.endswith((".", "!", "?", "。")),
        "has a label": bool(re.search(r"[^\W\d]\s?[:：]", head)) and asked.form != "link",
        "has separators": bool(re.search(r" [-–—·•»/] |\|", head)),
        "is the label": likeness > 0.9 and asked.form != "choice",
        "words in the value": likeness * (likeness <= 0.9),
        "cut off": 1 - one.kept,
        "is cut": one.kept < 1,
        "a field of the template": plain in record.fields,
        "has a stray code": asked.form in ("title", "name") and bool(_STRAY_CODE.search(head)),
        "in the title": len(plain) > 2 and plain in record.title,
        "opens the title": len(plain) > 5 and record.title.startswith(plain),
        "in the address": len(plain) > 3 and plain in record.address,
        "ISO date": bool(ISO_DAY.match(head)),
        "has a stray date": asked.form not in ("date", "prose") and bool(_DATE.search(head)),
        "odd start": not (head[0].isalnum() or asked.form in ("money", "link", "image")),
        "unlike its form": _is_unlike_its_form(head, asked.form),
        "equals the heading": asked.form == "title" and plain in record.headings,
        "is the site's name": plain in record.site_names,
        "has the site's name": any(name in plain != name for name in record.site_names),
        "share of the title": len(plain) / record.title_size if plain in record.title else 0.0,
    }
    is_title = one.source == "title" or (one.source == "meta" and one.key == "title")
    if is_title and one.kept == 1:  # It is no witness for itself.
        row["in the title"] = row["opens the title"] = row["share of the title"] = 0.0
    if one.node is None or one.source in ("meta", "attribute"):
        row["also shown"] = plain in record.said
    elif asked.form == "money":
        row["a piece of an amount"] = _is_a_piece(one.node, record.text)
        row["several amounts"] = len(_FIGURE.findall(one.node.text[:200])) > 1
        row["no currency"] = not _has_a_currency(one.node, record.text)
    if asked.pattern:
        fits = re.fullmatch(asked.pattern, head, re.IGNORECASE) is not None
        row["of its kind"] = fits
        row["not of its kind"] = not fits and (
            one.source in ("text", "line") or asked.form == "text"
        )
    if examples := asked.term.examples:
        shapes = sum(shape_of(head) == shape_of(other) for other in examples) / len(examples)
        own = words_of(head)
        shared = max(
            len(own & other) / (len(own | other) or 1) for other in map(words_of, examples)
        )
        like = (shapes**0.5 + shared) / 2 if own else shapes
        row["like the examples"], row["unlike the examples"] = like, like < 0.5
    if one.items:
        count = len(one.items)
        row["is a list"] = 1.0
        row["list for a singular name"] = asked.form == "text" and not asked.name.endswith("s")
        row["has a stray date"] = False
        row["items"] = log1p(min(count, 20)) / 2
        row["length"] = log1p(len(one.value) / count) / 3
        row["items open with a number"] = sum(item[0].isnumeric() for item in one.items) / count
        row["ends a sentence"] = sum(item[-1] in ".!。" for item in one.items) / count
        row["items have several blocks"] = bool(one.first and _holds_more(one.first, record.text))
        row["items repeat"] = 1 - len(set(one.items)) / count
        row["tiny items"] = sum(len(item) < 8 or item[-1] == ":" for item in one.items) / count
    if asked.form == "choice":
        row["first choice"] = one.value == next(iter(asked.term.choices))
    return row
