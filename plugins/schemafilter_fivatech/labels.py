"""Look-alike siblings with different fixed labels are different fields, wherever they stand."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from schemafilter import Label, label_of
from schemafilter_fivatech.items import TEXT, Item

LABELLED = 0.5
"""Peers are labelled rows, not a list, when this share of them has a label that recurs."""

_NAMING_TAGS = frozenset({"dt", "th", "label", "b", "strong", "h2", "h3", "h4", "h5", "h6"})


def key_by_label(sequences: Sequence[list[Item]], groups: list[list[Item]]) -> None:
    """Give each labelled item its key: "ISBN" for a row, ">ISBN" for a value after its label."""
    if len(sequences) < 2:
        return
    labels = {
        item: label
        for items in sequences
        for item in items
        if item.shape.texts and (label := label_of(item.instance.nodes))
    }
    if not labels:
        return
    recurring = _recurring(labels)
    keys = {item: label for item, label in labels.items() if label.has_colon or not label.is_alone}
    for items in sequences:
        _pass_labels_on(items, labels, recurring, keys)
    chosen: dict[Item, Label] = {}
    for members in groups:
        members = [item for item in members if not item.shape.is_empty]
        keyed = {item: keys[item] for item in members if item in keys}
        if keyed and _are_labelled_rows(members, keyed, recurring):
            chosen |= {
                item: label
                for item, label in keyed.items()
                if label.has_colon or label.text in recurring or _is_named(item, labels)
            }
    if not _exclude_each_other(chosen, recurring):
        for item, label in chosen.items():
            is_value = label is not labels.get(item)
            item.key = ">" * is_value + label.text


def _exclude_each_other(chosen: dict[Item, Label], recurring: set[str]) -> bool:
    """Openings that never meet, such as "Apple" here and "Sony" there, are a field's values."""
    pairs = {(item.sample, label.text) for item, label in chosen.items() if label.text in recurring}
    return len({text for _, text in pairs}) > 1 and len(pairs) == len({at for at, _ in pairs})


def _is_named(item: Item, labels: dict[Item, Label]) -> bool:
    """Among labelled rows, one with a label of its own is a field even if no other page has it."""
    return item.tag != TEXT or item not in labels


def _recurring(labels: dict[Item, Label]) -> set[str]:
    """The labels that several samples have, once each."""
    seen: dict[str, list[int]] = defaultdict(list)
    for item, label in labels.items():
        seen[label.text].append(item.sample)
    return {text for text, at in seen.items() if 1 < len(set(at)) >= 0.8 * len(at)}


def _pass_labels_on(
    items: list[Item], labels: dict[Item, Label], recurring: set[str], keys: dict[Item, Label]
) -> None:
    """A label that stands alone names the next item, and that item's peers after it."""
    current, symbol = None, None
    for at, item in enumerate(items):
        label = labels.get(item)
        is_value = current is not None and symbol is None and not (label and label.has_colon)
        if label and label.is_alone and not (is_value and item.tag not in _NAMING_TAGS):
            is_last = at == len(items) - 1
            is_marked = label.has_colon or item.tag == "dt"
            is_fixed = label.text in recurring and (item.tag in _NAMING_TAGS or not is_last)
            if is_marked or (is_fixed and item.tag != "a"):
                keys[item] = label
                current, symbol = Label(*label), None
                continue
        if item.shape.is_empty and item.tag not in ("dd", "td"):
            continue
        is_next_row = symbol is not None and label is not None and label.text in recurring
        if (
            current
            and symbol in (None, item.symbol)
            and not (is_next_row and label and label.has_colon)
        ):
            keys[item], symbol = current, item.symbol
        else:
            current = None


def _are_labelled_rows(members: list[Item], keyed: dict[Item, Label], recurring: set[str]) -> bool:
    known = [item for item, label in keyed.items() if label.text in recurring]
    if len(known) < LABELLED * len(members):
        return False
    if max(Counter(item.sample for item in members).values()) == 1:
        return len(known) >= 0.8 * len(members) and all(keyed[item].has_colon for item in known)
    # Two result pages may share their records; then the rest of each is the same as well.
    digests: dict[str, set[int]] = defaultdict(set)
    for item in known:
        digests[keyed[item].text].add(item.shape.digest)
    is_rich = sum(item.shape.texts for item in known) > 3 * len(known)
    return not is_rich or any(len(seen) > 1 for seen in digests.values())
