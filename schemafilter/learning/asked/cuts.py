"""Which candidates could answer a name, whole or cut out of a longer text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from schemafilter.learning.asked.candidates import SHORT, Candidate, RecordText, names_of
from schemafilter.learning.asked.names import AskedName
from schemafilter.pages.nodes import Node
from schemafilter.values.datatypes import DATA_TYPES
from schemafilter.values.labels import LABEL
from schemafilter.values.vocabulary import any_of, plain_words
from schemafilter.wrapper.apply.selecting import (
    LONGEST_CHOICE,
    Scope,
    choice_in,
    cut_out,
    is_withdrawn,
    with_cents,
)
from schemafilter.wrapper.model import Selector

FEW_TEXTS = 4

_AMOUNT = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,]\d+)*"
_DAY = (
    r"(?<!\d)(?:\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:?\d\d)?)?|\d{4}[/.]\d\d?[/.]\d\d?"
    r"|\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d(?!\d))"
    r"|\d\d?(?:\.|st|nd|rd|th|er)?[ -](?:de )?[^\W\d]{3,12}\.?,?[ -](?:de )?[12]\d{3}"
    r"|\b[^\W\d]{3,12}\.? \d\d?(?:st|nd|rd|th)?,? [12]\d{3})"
)
_LOOSE = {
    "money": rf"^\D{{0,24}}?({_AMOUNT})(?!\d| ?%)\D{{0,16}}$",
    "number": r"\d+(?:[.,]\d+)*",
    "date": _DAY,
    "code": r"(?<![\w/.-])(?=[a-z_/.:-]*\d)\w[\w/.:-]+\w",
}
"""What any value of a form has in it, in any language."""
_PARTS = (
    r"^(.+?)(?: [-–—|·•/»] |\s?\|\s?| :: )",
    r"^(.+)(?: [-–—|·•/»] |\s?\|\s?| :: )",
    r"^.+(?: [-–—|·•/»] |\s?\|\s?| :: )(.+)$",
    r"^(.+?),? ?[(\[]",
    r"\(([^()]+)\)\W*$",
)
"""The first part, all but the last, the last, the part before brackets, and that inside them."""
_SEPARATOR = re.compile(r" [-–—·•/»] |[|(\[]| :: ")
_DIGIT, _CAPS = re.compile(r"\d"), re.compile(r"[A-Z]{3}")
_PRICE = re.compile(DATA_TYPES["price"], re.IGNORECASE)
_SUM_OF_MONEY = re.compile(rf"{DATA_TYPES['price']}|^\d+[.,]\d\d$", re.IGNORECASE)
_EDGES = r"^[\s:：|,;·•–—-]*(.+?)[\s|,;·•–—-]*$"
_ADDRESSES = {"link": ("href",), "image": ("src", "data-src", "data-original", "data-lazy-src")}
_IS_ADDRESS = re.compile(r"(?:https?:)?//\S+|/\S*")
_INNER_WORK = re.compile(r"\b(?:has part|mentions|citation|live blog update)\b")
"""In JSON-LD, these lead to another work, with an author and a date of its own."""
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b|image|img", re.IGNORECASE)


def answers(
    asked: AskedName, text: RecordText, shown: Sequence[Candidate], stated: Sequence[Candidate]
) -> list[Candidate]:
    """Return the candidates for one name."""
    form = asked.form
    if form in _ADDRESSES:
        return [one for one in stated if _is_address_for(form, one)]
    named = [one for one in stated if _may_state(asked, one)]
    if form in ("choice", "money"):  # These are said in a few words.
        shown = [one for one in shown if one.first or text.count[one.node] <= FEW_TEXTS]
    if form == "choice":
        return list(_choices(asked, [*shown, *named], text.scope))
    lists = [one for one in named if one.items]
    if form == "lines" or (form in ("text", "name") and _is_mentioned(asked, text)):
        lists += [one for one in text.lists if form == "lines" or _is_named(asked, one, text)]
    if form == "lines":
        return lists + [one for one in named if not one.items]
    singles = [*shown, *(one for one in named if not one.items)]
    if form in ("prose", "text"):
        singles += text.blocks
    found = [cut for one in singles for cut in _variants(asked, one) if _can_be(asked, cut.value)]
    if form == "money":
        return _without_bare_cents(found)
    return found + lists * (form in ("text", "name"))


def _without_bare_cents(amounts: Sequence[Candidate]) -> list[Candidate]:
    """Cents that are joined to their price are no amount by themselves."""
    wholes = [one.node for one in amounts if one.node and one.way and one.way.cents]
    pieces = {node for whole in wholes for node in whole.walk()}
    return [one for one in amounts if not (one.node in pieces and re.fullmatch(r"\d\d", one.value))]


def _is_address_for(form: str, one: Candidate) -> bool:
    if one.items or one.value.startswith(("#", "javascript:", "data:", "mailto:", "tel:")):
        return False
    is_stated = one.source in ("meta", "linked") and bool(_IS_ADDRESS.fullmatch(one.value))
    if form == "image":
        return one.path in _ADDRESSES[form] or (is_stated and bool(_PICTURE.search(one.value)))
    return one.path in _ADDRESSES[form] or is_stated


def _may_state(asked: AskedName, one: Candidate) -> bool:
    """Pages hide thousands of values. Only those whose key is like the name are worth weighing."""
    if asked.form == "choice":
        return one.path not in ("href", "src") or one.source == "meta"
    if one.source == "control" or _IS_ADDRESS.fullmatch(one.value):
        return False
    if one.source == "linked" and _INNER_WORK.search(one.path) and not asked.likeness(one.path):
        return False
    if one.source in ("title", "address", "section") or asked.likeness(one.key):
        return True
    if one.source == "attribute" and one.path in ("title", "aria-label", "alt", "content"):
        return one.node is not None and any(map(asked.likeness, names_of(one.node)))
    return asked.form == "date" and one.source != "script" and one.path not in ("href", "src")


def _is_mentioned(asked: AskedName, text: RecordText) -> bool:
    return any(map(asked.likeness, text.all_names))


def _is_named(asked: AskedName, one: Candidate, text: RecordText) -> bool:
    first = one.first or text.nodes[0]
    around = (text.before(first), text.heading[first])
    names = [*text.names[first], *text.names[one.node or first]]
    return any(map(asked.likeness, names + [plain_words(node.text) for node in around if node]))


def _choices(
    asked: AskedName, candidates: Sequence[Candidate], scope: Scope
) -> Iterator[Candidate]:
    any_choice = any_of(tuple(one for said in asked.term.choices.values() for one in said))
    for one in candidates:
        if one.source == "linked":
            if not one.items and one.way and (chosen := scope.read(one.way, asked.term.choices)):
                yield replace(one, value=chosen[0], rivals=1)
        elif any_choice.found_in(plain_words(one.value[:LONGEST_CHOICE])):
            choice = choice_in(one.value, asked.term.choices)
            if not choice or (one.node and is_withdrawn(one.node.element, asked.term.choices)):
                continue
            # The evidence is in the words that were replaced.
            yield replace(
                one, value=choice, label=one.value, kept=1 / max(1, len(one.value.split()) - 2)
            )


def _variants(asked: AskedName, one: Candidate) -> Iterator[Candidate]:
    text, form = one.value, asked.form
    if not text:
        return
    if len(text) > SHORT or (one.way and one.way.cut):
        is_fit = form not in _LOOSE or (len(text) < 40 and re.search(_LOOSE[form], text, re.I))
        yield from [one] * bool(is_fit)
        return
    if form in _LOOSE and not _DIGIT.search(text) and (form != "code" or not _CAPS.search(text)):
        return
    found = LABEL.match(text)
    label = found[0] if found and found.end() < len(text) else ""
    label = label or (asked.label_at_start(text) if one.node else "")
    opening = rf"^{re.escape(label)}" if label else "^"
    patterns = [asked.pattern] if asked.pattern else []
    patterns += [_LOOSE[form]] if form in _LOOSE else []
    if form in ("money", "number", "date"):
        if form == "money" and one.node and _has_two_prices(one.node, text):
            return
        if form == "money" and one.source == "text" and one.node and len(text) < 30:
            one = _with_cents(one)
        cut = next(filter(None, (_cut(one, pattern) for pattern in patterns)), None)
        if cut:
            cut.label = one.value.partition(cut.value)[0][-40:]
            yield cut
        elif form == "date" and re.search(r"(?<![^ :])(?:1[5-9]|20)\d\d$", text) and len(text) < 40:
            yield _cut(one, opening + _EDGES[1:], label) or one
        return
    whole = one if text[0].isalnum() and text[-1].isalnum() else _cut(one, _EDGES) or one
    yield whole if whole.value != text else one
    cuts = [_cut(one, opening + _EDGES[1:], label)] if label else []
    if form != "prose":
        cuts += [_cut(one, pattern, label) for pattern in patterns]
        if label:
            cuts.append(_cut(one, rf"{opening}\W*(.+?)(?: [-–—|·•/(]|\||,? \S*\d)", label))
        elif one.source != "line" and len(text) < SHORT / 2 and _SEPARATOR.search(text):
            cuts += [_cut(one, pattern) for pattern in _PARTS]
    for inner in list(LABEL.finditer(text))[1:]:  # "Format: Paperback ISBN: 978..."
        words = inner[1].split()
        own = next((" ".join(words[-n:]) for n in (2, 1) if _says(asked, words[-n:])), "")
        if own:
            after = r"\s*[:：]\s*(.+?)(?:\s*[|;•·]|,? \S+[:：]|$)"
            cuts.append(_cut(one, re.escape(own) + after, own))
    seen = {text, whole.value}
    for cut in filter(None, cuts):
        if cut.value not in seen:
            seen.add(cut.value)
            yield cut


def _has_two_prices(node: Node, text: str) -> bool:
    """Each is then a candidate of its own, with its own markup. A range is one price."""
    parts = (one.text for one in node.walk() if one.is_text)
    return not _PRICE.fullmatch(text) and sum(map(bool, map(_PRICE.search, parts))) > 1


def _says(asked: AskedName, words: Sequence[str]) -> bool:
    return asked.likeness(plain_words(" ".join(words))) == 1


def _with_cents(one: Candidate) -> Candidate:
    if one.node is None or one.node.is_text or len(one.node.children) < 2:
        return one
    text = with_cents(one.node)
    is_same = re.findall(r"\d[\d.,]*", text) == re.findall(r"\d[\d.,]*", one.value)
    return one if is_same else replace(one, value=text, way=Selector(cents=True))


def _cut(one: Candidate, pattern: str, label: str = "") -> Candidate | None:
    if not (value := cut_out(pattern, one.value)):
        return None
    way = structs.replace(one.way or Selector(), cut=pattern)
    kept = min(1.0, (len(value) + len(label) + 1) / len(one.value))
    return Candidate(
        value, one.source, one.node, one.key, one.path, (), way, label, kept, one.rivals, one.first
    )


def _can_be(asked: AskedName, value: str) -> bool:
    if asked.form == "code" and asked.pattern:
        return re.fullmatch(asked.pattern, value, re.IGNORECASE) is not None
    if asked.form == "code" and _SUM_OF_MONEY.search(value):
        return False
    if asked.form == "code":
        return len(value) <= 40 and (any(map(str.isdigit, value)) or value.isupper())
    if asked.form == "money":
        return any(digit in value for digit in "123456789")
    if asked.form in ("title", "name", "place"):
        return len(value) <= SHORT and any(map(str.isalpha, value))
    return any(map(str.isalnum, value))
