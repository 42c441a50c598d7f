"""The columns that the model names although nobody has asked for them.

Where there are several records, the tree has already parted their text into fields. A name then
goes to one of those, and to a piece or a join only where the tree has parted it otherwise than a
person would.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import inf

from schemafilter.learning.columns.assignment import column_of, keep_times
from schemafilter.learning.columns.names import Name
from schemafilter.learning.columns.rating import Column, Rated, Rater
from schemafilter.learning.columns.selection import BY_CHANCE
from schemafilter.learning.examples.agreement import SHORT_VALUE
from schemafilter.learning.leaves.gathering import overlap
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.leaves.pieces import words_around
from schemafilter.pages.nodes import HEADINGS
from schemafilter.values.finding import spans_in

EXPECTED = ("title", "url", "price", "old_price", "date", "author", "image")
"""People expect these names, whatever the page's classes say."""
HEAD_START = 2.0
"""Log-odds by which they choose sooner, so that a page's only date is its ``date``."""
WANTED_ON_A_LIST, WANTED_ON_A_PAGE = 0.15, 0.07
"""A name is given if its column is this likely to be one that a person would have listed. People
list only the main ones, so that is far less likely than its being right."""
RESHAPED, BESIDE = 0.25, 0.45
"""The same for a piece or a join of the tree's fields, and for a part of another column."""
RIGHT = 0.35
"""It must also be this likely to be right."""
REGULAR = 0.8
"""A field that this share of the records has is no scrap of a longer text."""

_FOUND_BY_FORM = ("date", "day", "time", "price", "phone", "email", "availability")


def named_columns(rater: Rater) -> list[Column]:
    """Return the columns of the names that the model knows. Those a user taught it choose first."""
    taught = rater.model.own_names
    pairs = [
        (name, found)
        for name in rater.pairs.tried
        for found in rater.rate(name, is_asked=name.text in taught)[
            : 1 if name.text in taught else None
        ]
    ]
    columns: dict[str, Column] = {}
    pairs.sort(key=lambda pair: -pair[1].score - HEAD_START * (pair[0].text in EXPECTED))
    for name, found in sorted(pairs, key=lambda pair: pair[0].text not in taught):
        if name.text in columns or found.probability < WANTED_ON_A_PAGE:
            continue
        rated = rater.rate(name)
        leaf = found.leaf if name.text in taught else _as_shown(found.leaf, rated, rater, name)
        least = (
            RIGHT
            if name.text in taught
            else _least_wanted(rater, name, leaf, list(columns.values()))
        )
        held = [other for column in columns.values() for other in column.leaves]
        [asked] = [r for r in rated if r.leaf is found.leaf] or rater.rate(name, among=[found.leaf])
        is_right = max(rater.confidence(asked), found.probability) >= RIGHT
        is_right |= name.text == "url" and leaf.fill == 1 > found.leaf.fill  # Its only link.
        if found.probability >= least and is_right and not is_held(rater, leaf, held):
            columns[name.text] = column_of(rater, name, Rated(leaf, asked.score), rated, held)
            columns[name.text].wanted = found.probability
            if found.probability < BESIDE or name.term.form == "prose":
                del columns[name.text].leaves[1:]  # A page that lacks it has no stand-in.
    keep_times(list(columns.values()), rater)
    return list(columns.values())


def is_held(rater: Rater, leaf: Leaf, held: Sequence[Leaf]) -> bool:
    """Short values, such as two counts, are the same only if they stand in one place."""
    is_long = sum(map(len, set(leaf.values))) > 4 * len(leaf.cells) ** 0.5 and not leaf.is_column
    return any(rater.say_the_same(leaf, o) and (is_long or overlap(leaf, o)) for o in held)


def _as_shown(leaf: Leaf, rated: Sequence[Rated], rater: Rater, name: Name) -> Leaf:
    """Return the leaf that a plain table has for a value: whole, and as the page shows it."""
    leaves = rater.leaves
    if name.text == "url" and not leaves.is_list:
        return next((other for other in leaves.all if other.source == "address"), leaf)
    if leaf.kind != "text":
        fuller = (
            o for o in leaves.all if o.kind == leaf.kind and leaf.cells.items() <= o.cells.items()
        )
        return max(
            fuller, key=lambda other: (other.fill, not other.is_many, other is leaf), default=leaf
        )
    if leaf.address and not leaf.is_many:
        shown = (r.leaf for r in rated if not (r.leaf.address or r.leaf.instances[0].attribute))
        # A short value, such as a count, is somewhere on most pages by chance.
        others = leaves.basic if sum(map(len, set(leaf.values))) > BY_CHANCE / 2 else ()
        same = (o for o in (*shown, *others) if not o.address and rater.say_the_same(leaf, o))
        return next((other for other in same if other.fill >= leaf.fill), leaf)
    if len(leaves.sample) == 1 or leaf in leaves.basic:
        return leaf
    is_a_byline = name.term.form in ("name", "title", "date", "code")
    if (
        leaf.whole
        and not (is_a_byline or leaf.label or _has_more(leaf))
        and leaf.way.find != "availability"
    ):
        leaf = leaf.whole  # A unit, or "from" before a price, stays with its value.
    texts = (other for other in leaves.basic if other.kind == "text" and not other.address)
    if owner := _owner_of(leaf, rater):
        return owner
    inside = _fields_in(leaf, rater)
    if len(inside) == 1 and inside[0].is_many and not (leaf.whole or _is_running_text(leaf)):
        return inside[0]  # A list stays a list.
    texts = (other for other in texts if name.text not in EXPECTED or not _is_a_key(other, rater))
    return next((other for other in texts if _mostly_has(other, leaf)), leaf)


def _is_a_key(leaf: Leaf, rater: Rater) -> bool:
    """Whether it is one of several fields of an inner list's objects, which stay together."""
    others = (o for o in rater.leaves.basic if o is not leaf and not o.is_constant)
    is_listed = len(rater.leaves.sample) > 1 and leaf.lists and leaf.is_many and not leaf.address
    return bool(is_listed) and any(o.kind == leaf.kind and o.lists == leaf.lists for o in others)


def _owner_of(leaf: Leaf, rater: Rater) -> Leaf | None:
    """The tree's field, for a place that has its label too, or that in its absence has another."""
    if leaf.whole or leaf.is_many:
        return None
    owners = Counter(
        basic
        for record, (text, *_) in leaf.cells.items()
        for basic in rater.leaves.basic
        if not (basic.address or basic.instances[0].attribute)
        and record in basic.cells
        and basic.by_record[record][0].text == text
    )
    if not owners or owners.total() < len(leaf.cells):
        return None
    first, *others = (basic for basic, _ in owners.most_common())
    rivals = (o for o in others if any(first.cells.get(r, c) != c for r, c in o.cells.items()))
    is_owned = ((first.prefix or first.suffix) and not others) or any(rivals)
    return first if is_owned and not first.is_many else None


def _fields_in(leaf: Leaf, rater: Rater) -> list[Leaf]:
    texts = (other for other in rater.leaves.basic if other.kind == "text" and not other.address)
    varying = (other for other in texts if not (other.is_constant or other.instances[0].attribute))
    return [other for other in varying if overlap(leaf, other)]


def _is_running_text(leaf: Leaf) -> bool:
    """Its texts are sentences, or parts of them."""
    texts = [" ".join(cell) for cell in leaf.cells.values()]
    return sum(map(len, texts)) > SHORT_VALUE * len(texts) and any(". " in text for text in texts)


def _has_more(piece: Leaf) -> bool:
    """Whether the rest of its text is data too, and not the same few words in each record."""
    assert piece.whole is not None
    rests = {
        piece.whole.by_record[record][0].text.replace(cell[0], "").strip().removesuffix("s")
        for record, cell in piece.cells.items()
    }
    return len(rests - {""}) > 1


def _mostly_has(basic: Leaf, leaf: Leaf) -> bool:
    held = sum(set(cell) <= set(basic.cells.get(record, ())) for record, cell in leaf.cells.items())
    return (
        held >= REGULAR * len(leaf.cells)
        and basic.fill >= leaf.fill * REGULAR
        and overlap(basic, leaf)
    )


def _least_wanted(rater: Rater, name: Name, leaf: Leaf, columns: Sequence[Column]) -> float:
    leaves, record = rater.leaves, next(iter(leaf.cells))
    least = WANTED_ON_A_LIST if leaves.is_list else WANTED_ON_A_PAGE
    text = " ".join(leaf.cells[record])
    shortest = {"text": SHORT_VALUE / 2, "body": 3 * SHORT_VALUE}.get(name.text, 0)
    is_a_link = leaf.instances[0].attribute == "href" and not leaves.is_list
    if max(map(len, leaf.values)) < shortest or (name.text == "url" and is_a_link):
        return inf  # A page's url is its own address.
    if leaf.is_many and not name.is_plural and name.term.form in ("link", "image", "money"):
        return inf  # Several of these cannot be read as one.
    if name.meaning in ("phone", "email") and name.meaning not in spans_in(text):
        return inf
    near = (c.leaves[0] for c in columns if leaf.kind == "text" and overlap(leaf, c.leaves[0]))
    shared = [said for other in near if (said := " ".join(other.cells.get(record, ())))]
    if name.meaning != "date" and any(
        other in text and 4 * len(other) > len(text) for other in shared
    ):
        return inf
    if name.term.form in ("prose", "lines") and any(
        len(other) < 2 * len(text) for other in shared if len(other) > len(text)
    ):
        return inf
    if name.term.form == "date" and not any("date" in spans_in(t) for t in leaf.values[:5]):
        least = BESIDE
    is_synonym = any(rater.names(column.name).meaning == name.meaning for column in columns)
    is_named = rater.is_named(leaf, name)
    if name.meaning == "time" and leaf.way.find == "time":  # A stamp for machines stays whole.
        return inf if leaf.address or leaf.instances[0].attribute else least
    if name.kind == "link":  # All links look alike, so only its words can say where one leads.
        return WANTED_ON_A_PAGE if name.text == "url" else least if is_named else BESIDE
    if is_synonym or any(text in other for other in shared) or (leaf.is_constant and not is_named):
        least = max(least, BESIDE)
    if leaf.whole:
        return max(least, _least_for_a_piece(rater, leaf, leaf.whole, is_named))
    if (
        len(leaves.sample) > 1
        and leaf.kind == "text"
        and not leaf.address
        and leaf not in leaves.basic
    ):
        return max(least, _least_for_a_join(rater, name, leaf))
    return inf if _is_a_key(leaf, rater) else least


def _least_for_a_piece(rater: Rater, piece: Leaf, whole: Leaf, is_named: bool) -> float:
    """What the page has named as a whole is not cut up, and a bare number needs its word."""
    is_alone = len(rater.leaves.sample) == 1
    is_found = piece.way.find in _FOUND_BY_FORM
    if piece.way.find in ("number", "rating", "code") and not is_named:
        return inf
    if piece.label or (is_alone and (is_found or is_named or not whole.label)):
        return 0.0
    if whole.is_constant and rater.leaves.is_list:
        return inf
    if whole.label or whole.header or whole.type.name:
        has_rest = any(map(str.isalnum, "".join(words_around(piece))))
        return BESIDE if is_found and has_rest and _has_more(piece) else inf
    is_across_fields = (
        not is_alone and piece.way.find == "price" and len(_fields_in(whole, rater)) > 1
    )
    return 0.0 if is_found and not is_across_fields else RESHAPED


def _least_for_a_join(rater: Rater, name: Name, leaf: Leaf) -> float:
    """Several fields are read as one if they are one value, or scraps of running text."""
    if leaf.instances[0].attribute and name.term.form != "prose":
        return RESHAPED
    inside = _fields_in(leaf, rater)
    if len(inside) == 1 and inside[0].value_kind() == "price" and leaf.value_kind() != "price":
        return inf
    are_keys = len(inside) > 1 and all(
        other.lists and other.lists == inside[0].lists for other in inside
    )
    if are_keys and rater.leaves.is_list and not _is_running_text(leaf):
        return inf
    are_classed = all(other.element.roles or other.element.tag in HEADINGS for other in inside)
    are_apart = len({other.element.roles for other in inside}) == len(inside) > 1
    if are_classed and are_apart and name.term.form != "lines" and not leaf.value_kind():
        return inf  # The page has a class for each.
    if len(inside) < 2 or leaf.value_kind() in _FOUND_BY_FORM:
        return (
            0.0
            if len(inside) != 1 or not inside[0].is_many or name.term.form == "prose"
            else RESHAPED
        )
    if any(other.label or other.is_column for other in inside) and name.term.form != "lines":
        return BESIDE + RESHAPED
    are_scraps = any(other.is_many or other.fill < REGULAR * leaf.fill for other in inside)
    return RESHAPED if are_scraps and name.term.form in ("prose", "lines") else BESIDE + RESHAPED
