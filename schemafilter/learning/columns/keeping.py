"""Which leaves a plain table has beside the columns that the model has named.

A list keeps all its other data, and a page those values that are likeliest to be wanted.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.align.evidence import has_words
from schemafilter.learning.columns.names import OTHER
from schemafilter.learning.columns.rating import Column, Rated, Rater
from schemafilter.learning.columns.selection import BY_CHANCE, data_leaves
from schemafilter.learning.columns.unasked import is_held
from schemafilter.learning.examples.agreement import letters
from schemafilter.learning.leaves.gathering import overlap
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.page_index import index_of
from schemafilter.plugin.parts import PRESUMED, declared
from schemafilter.values.comparing import same_value

WHOLE = 0.5
"""A column that is this likely to be right stands for the leaves inside it."""
OTHER_PIECE, OTHER_FACT = 0.25, 0.01
"""How likely to be wanted a list's piece, or a page's value, must be without a known name."""
OTHER_APART = 0.06
"""The same for a lone page's link, or its value in a menu, a footer or a side box."""
LONE_PAGE_COLUMNS, PAGE_COLUMNS = 15, 30
"""Past so many, a page keeps only labelled values. One page cannot show which others are data."""

_PLACES = (".position", ".index", ".rank", ".slot")


def other_leaves(rater: Rater, named: Sequence[Column], *, all_fields: bool) -> list[Leaf]:
    """Return the leaves that the table has beside its named columns."""
    leaves, held = rater.leaves, [leaf for column in named for leaf in column.leaves]
    if all_fields:
        labelled = [leaf for leaf in leaves.all if leaf.source == "labelled" and not leaves.is_list]
        found = (leaf for leaf in (*leaves.basic, *labelled) if leaf not in held)
        return [leaf for leaf in found if leaves.is_list or not leaf.address.startswith("script:")]
    features = rater.registry.features_of("field")
    data = [d for d in data_leaves(leaves.basic, is_list=leaves.is_list) if not _is_plumbing(d)]
    votes = {leaf: declared(features, leaf) for leaf in leaves.basic}
    forced = [leaf for leaf in leaves.basic if leaf.type.name or votes[leaf] > PRESUMED]
    data = [
        leaf for leaf in data if votes[leaf] > -PRESUMED and not _is_covered(rater, leaf, named)
    ]
    kept = _of_a_list(rater, data, held) if leaves.is_list else _of_pages(rater, data, named)
    forced = [leaf for leaf in forced if not _is_covered(rater, leaf, named)]
    return list(dict.fromkeys([*kept, *forced]))


def _is_covered(rater: Rater, leaf: Leaf, named: Sequence[Column]) -> bool:
    """Whether the named columns say all that the leaf does."""
    if any(leaf in column.leaves for column in named):
        return True
    if rater.leaves.is_list and leaf.is_column:
        return False
    if leaf.instances[0].attribute and any(o.whole is leaf for c in named for o in c.leaves):
        return True
    if any(_is_abridged(leaf, column.leaves[0]) for column in named):
        return True
    if leaf.address and any(_is_respelt(leaf, column.leaves[0]) for column in named):
        return True
    near = [(c, other) for c in named for other in c.leaves if other.kind == leaf.kind]
    if any(leaf.fill <= other.fill for _, other in near if _is_held_by(rater, leaf, other)):
        return True
    near = [(column, other) for column, other in near if overlap(leaf, other)]
    rests = []
    for record in (record for record in rater.leaves.sample if record in leaf.cells and near):
        texts = list(leaf.cells[record])
        for column, other in near:
            said = " ".join(other.cells.get(record, ()))
            is_sure = column.confidence >= WHOLE or leaf.fill < 1 or not rater.leaves.is_list
            texts = [
                ""
                if text in said and (is_sure or text == said)
                else text.replace(said or "\0", "", 1)
                for text in texts
            ]
        rests.append(" ".join(word for text in texts for word in text.split() if has_words(word)))
    is_fixed = len(set(rests) - {""}) == 1 and not any(map(str.isdigit, "".join(rests)))
    return bool(rests) and (not any(rests) or is_fixed)


def _is_abridged(leaf: Leaf, full: Leaf) -> bool:
    """It has some of another's links, or its texts cut short."""
    pairs = [(cell[0], full.cells[r][0]) for r, cell in leaf.cells.items() if r in full.cells]
    if leaf.kind != "text":
        return bool(pairs) and not leaf.is_many and all(ours == theirs for ours, theirs in pairs)
    is_cut = any(ours.endswith(("…", "...")) for ours, _ in pairs)
    return is_cut and all(theirs.startswith(ours.rstrip(".… ")) for ours, theirs in pairs)


def _is_respelt(fact: Leaf, shown: Leaf) -> bool:
    pairs = ((cell, shown.cells.get(record, ("",))) for record, cell in fact.cells.items())
    is_a_value = shown.value_kind() in ("price", "date")
    return is_a_value and all(
        same_value(ours[0], theirs[0], loosely=True) for ours, theirs in pairs
    )


def _is_plumbing(leaf: Leaf) -> bool:
    """Embedded data numbers its items, marks their place for paging, and lists breadcrumbs."""
    is_a_position = leaf.address.endswith(_PLACES) and leaf.values[:2] in (["0", "1"], ["1", "2"])
    return is_a_position or leaf.address.endswith(".cursor") or "BreadcrumbList" in leaf.address


def _is_held_by(rater: Rater, leaf: Leaf, other: Leaf) -> bool:
    are_named_apart = leaf.type.name and other.type.name and leaf.type.name != other.type.name
    is_comparable = leaf.is_many == other.is_many and not are_named_apart
    return (
        is_comparable
        and not (leaf.label and leaf.label != other.label and not overlap(leaf, other))
        and is_held(rater, leaf, [other])
    )


def _of_a_list(rater: Rater, data: Sequence[Leaf], held: Sequence[Leaf]) -> list[Leaf]:
    """All the data but links that no text has, such as those to share, and some pieces."""
    other = rater.names(OTHER)
    links = [leaf for leaf in data if leaf.kind == "link" and not leaf.address]
    unwanted = {
        found.leaf
        for found in rater.rate(other, is_asked=False, among=links)
        if found.probability < OTHER_FACT and not found.leaf.element.text and held
    }
    kept = _with_whole_cells([leaf for leaf in data if leaf not in unwanted], rater)
    for found in rater.rate(other, is_asked=False):
        piece, whole = found.leaf, found.leaf.whole
        is_labelled = (
            whole is not None and piece.label not in ("", whole.label) and not piece.is_constant
        )
        is_new = not any(
            o.whole and overlap(piece, o) and piece.values[0] in o.values[0] for o in (*held, *kept)
        )
        if (
            is_labelled
            and found.probability >= OTHER_PIECE
            and is_new
            and not is_held(rater, piece, [*held, *kept])
        ):
            kept.append(piece)
    return kept


def _with_whole_cells(leaves: Sequence[Leaf], rater: Rater) -> list[Leaf]:
    """The cells of a column are one value, if their parts differ from row to row."""
    for cell in (leaf for leaf in rater.leaves.all if leaf.is_column and leaf.header):
        parts = [
            leaf
            for leaf in leaves
            if leaf.header == cell.header and leaf.kind == "text" and leaf is not cell
        ]
        if (
            len(parts) > (cell not in leaves)
            and all(part.fill < cell.fill for part in parts)
            and not any(part.label for part in parts)
        ):
            leaves = [*(leaf for leaf in leaves if leaf not in parts and leaf is not cell), cell]
    return list(leaves)


def _of_pages(rater: Rater, data: Sequence[Leaf], named: Sequence[Column]) -> list[Leaf]:
    leaves = rater.leaves
    is_alone = len(leaves.sample) == 1
    labelled = [
        leaf for leaf in leaves.all if leaf.label and not leaf.whole and leaf not in leaves.basic
    ]
    labelled = [
        leaf
        for leaf in labelled
        if not _is_covered(rater, leaf, named)
        and (is_alone or not leaf.is_constant)
        and not any(other.fill > leaf.fill and overlap(leaf, other) for other in data)
    ]
    among = [leaf for leaf in (*data, *labelled) if not leaf.address.startswith("meta:")]
    among = [
        leaf
        for leaf in among
        if (leaf.kind == "text" or not leaf.address) and leaf.node.tag != "th"
    ]
    # A script holds much else, so only the objects that have a named column count.
    objects = {column.leaves[0].address.rpartition(".")[0] for column in named}
    among = [
        leaf
        for leaf in among
        if not leaf.address.startswith("script:") or leaf.address.rpartition(".")[0] in objects
    ]
    rated = rater.rate(rater.names(OTHER), is_asked=False, among=among)
    room = (LONE_PAGE_COLUMNS if is_alone else PAGE_COLUMNS) - len(named)
    kept: list[Leaf] = []
    left = []
    for found in rated:
        leaf = found.leaf
        near = [
            other
            for other in kept
            if overlap(leaf, other) or (is_alone and leaf.cells == other.cells and not leaf.label)
        ]
        if any(not (leaf.lists and other.lists) for other in near):
            continue
        if is_alone and _is_clutter(found, [*(column.leaves[0] for column in named), *kept]):
            continue
        is_sure = _is_surely_data(leaf, is_alone)
        is_a_fact = is_alone and bool(leaf.label) and _is_in_the_main_part(leaf)
        fits = len(kept) < room and (found.probability >= OTHER_FACT or is_sure or is_a_fact)
        if fits or (leaf.label and (is_sure or found.probability >= 5 * OTHER_FACT)):
            kept.append(leaf)
        elif is_sure:
            left.append(leaf)
    # The parts of a list's elements, such as an amount and its unit, stay or go together.
    lists = {leaf.lists[-1] for leaf in kept if leaf.lists and not is_alone}
    kept += [
        leaf
        for leaf in data
        if leaf.lists and leaf.lists[-1] in lists and leaf.kind == "text" and leaf not in kept
    ]
    if left := [leaf for leaf in left if leaf not in kept]:
        rater.left_out = left
    return kept


def _is_clutter(found: Rated, kept: Sequence[Leaf]) -> bool:
    """One page cannot show what is data. So a value must be new, and have a label or be likely."""
    leaf = found.leaf
    is_labelled = bool(leaf.label) and _is_in_the_main_part(leaf)
    is_repeated = any(letters(leaf.values[0]) == letters(other.values[0]) for other in kept)
    if is_repeated and not (is_labelled and len(leaf.values[0]) < BY_CHANCE / 2):
        return True
    is_apart = leaf.kind != "text" or not (leaf.address or _is_in_the_main_part(leaf))
    return not is_labelled and found.probability < (OTHER_APART if is_apart else OTHER_FACT)


def _is_surely_data(leaf: Leaf, is_alone: bool) -> bool:
    """It stands in the main part or among the page's own facts, and differs from page to page."""
    if is_alone or leaf.fill < 0.5 or 2 * len(set(leaf.cells.values())) <= len(leaf.cells):
        return False
    if leaf.address:
        return (
            leaf.address.count(".") == 1
            and leaf.kind == "text"
            and not leaf.address.startswith("script:")
        )
    return _is_in_the_main_part(leaf)


def _is_in_the_main_part(leaf: Leaf) -> bool:
    return index_of(leaf.instances[0].page).furniture.worth(leaf.element) == 1
