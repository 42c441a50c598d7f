"""Look-alike siblings with different fixed labels are different fields, wherever they stand."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from schemafilter import Label, label_of
from schemafilter_fivatech.items import TEXT, Item

LABELLED = 0.5
"""Peers are labelled rows, not a list, when this share of them has a label that recurs."""

FEW_KNOWN = 0.1
"""That share will do where the markup says that the rows are labels and values."""
ROW_TEXTS = 3
"""A labelled row has about this many texts at most; a record has more."""

MANY_ROWS = 20
STEADY = 0.6
"""A label without a colon is in this share of the samples; a seller's name recurs less."""

_CALLED_A_LABEL = re.compile(r"label|key|term|(?:spec|attr|prop)\w*[-_]+(?:name|title)", re.I)
_NAMING_TAGS = frozenset({"dt", "th", "label", "b", "strong", "h2", "h3", "h4", "h5", "h6"})


def key_by_label(sequences: Sequence[list[Item]], groups: list[list[Item]]) -> None:
    """Give each labelled item its key: "ISBN" for a row, ">ISBN" for a value after its label."""
    if len(sequences) < 2:
        _key_by_colon(sequences[0] if sequences else [])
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
        if keyed and _are_labelled_rows(members, keyed, recurring, labels):
            chosen |= {
                item: label
                for item, label in keyed.items()
                if label.has_colon or label.text in recurring or _is_named(item, labels)
            }
    if not _exclude_each_other(chosen, recurring):
        for item, label in chosen.items():
            is_value = label is not labels.get(item)
            item.key = ">" * is_value + label.text


def _key_by_colon(items: list[Item]) -> None:
    """In one sample nothing recurs, but words that are set apart and end in a colon are labels."""
    labels = {
        item: label
        for item in items
        if 0 < item.shape.texts <= ROW_TEXTS
        and (label := label_of(item.instance.nodes))
        and label.has_colon
        and (label.is_alone or _first_text(item).endswith((":", "：")))
    }
    if len(labels) < 2 or len({label.text for label in labels.values()}) < len(labels):
        return
    keys = dict(labels)
    _pass_labels_on(items, labels, set(), keys)
    sizes = Counter(item.symbol for item in items if not item.shape.is_empty)
    keyed = Counter(item.symbol for item in keys)
    for item, label in keys.items():
        if keyed[item.symbol] >= STEADY * sizes[item.symbol] and item.shape.texts <= ROW_TEXTS:
            item.key = ">" * (label is not labels.get(item)) + label.text


def _first_text(item: Item) -> str:
    nodes = (node for top in item.instance.nodes for node in top.walk())
    return next(node.text for node in nodes if node.is_text)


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
            if is_marked or (is_fixed and item.tag not in ("a", "li")):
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


def _are_labelled_rows(
    members: list[Item], keyed: dict[Item, Label], recurring: set[str], own: dict[Item, Label]
) -> bool:
    known = [item for item, label in keyed.items() if label.text in recurring]
    if len(known) < LABELLED * len(members):
        return _are_varied_facts(members, keyed, known)
    per_sample = Counter(item.sample for item in members)
    has_colons = 2 * sum(keyed[item].has_colon for item in known) > len(known)
    if not has_colons and _is_a_common_value(known, keyed, per_sample):
        return False
    if max(per_sample.values()) == 1:
        return len(known) >= 0.8 * len(members) and all(keyed[item].has_colon for item in known)
    if has_colons or known[0].tag in ("dt", "dd", "th") or keyed[known[0]] is not own.get(known[0]):
        return True
    seen = Counter(label.text for label in keyed.values())
    recurrence = fmean(seen[label.text] for label in keyed.values()) / len(per_sample)
    is_headed = any(node.tag == "th" for node in known[0].node.children[:1])
    return is_headed or (recurrence >= STEADY and not _are_records(members, keyed, recurrence))


def _are_varied_facts(members: list[Item], keyed: dict[Item, Label], known: list[Item]) -> bool:
    """Products of different kinds share only a label or two, such as "Article number"."""
    samples = len({item.sample for item in members})
    seen = Counter(keyed[item].text for item in known)
    is_marked = all(
        item.tag in ("dt", "dd") or label.has_colon or _opens_with_a_label(item)
        for item, label in keyed.items()
    )
    return (
        is_marked
        and len(keyed) >= 0.8 * len(members)
        and len(known) >= FEW_KNOWN * len(members)
        and max(seen.values(), default=0) >= max(2, STEADY * samples)
        and fmean(item.shape.texts for item in members) <= ROW_TEXTS
        and not any(_first_text_is_linked(item) for item in known)
    )


def _opens_with_a_label(item: Item) -> bool:
    first = item.node.children[0] if item.node.children else item.node
    is_called_so = any(_CALLED_A_LABEL.search(name) for name in first.classes)
    is_first_of_two = first.tag == "td" and len(item.node.children) == 2
    return first.tag in ("dt", "th", "label", "b", "strong") or is_called_so or is_first_of_two


def _first_text_is_linked(item: Item) -> bool:
    first = next((node for node in item.node.walk() if node.is_text), None)
    return (
        item.tag != "dd" and first is not None and any(one.tag == "a" for one in first.ancestors())
    )


def _is_a_common_value(known: list[Item], keyed: dict[Item, Label], sizes: Counter[int]) -> bool:
    """One text that some samples have where the others, just as long, have another."""
    is_plain = all(item.tag not in _NAMING_TAGS for item in known)
    has_one_text = len({keyed[item].text for item in known}) == 1
    holders = len({item.sample for item in known})
    return is_plain and has_one_text and holders < len(sizes) and len(set(sizes.values())) == 1


def _are_records(members: list[Item], keyed: dict[Item, Label], recurrence: float) -> bool:
    """Two result pages may share records, whose titles then recur like labels."""
    texts, count = Counter(item.shape.texts for item in members).most_common(1)[0]
    versions = {(label.text, item.shape.digest) for item, label in keyed.items()}
    if texts > 3 and len(versions) == len({label.text for label in keyed.values()}):
        return True  # The rest of a labelled row would differ somewhere.
    first = members[0]
    has_title = any((tag, "#text") in first.shape.parts for tag in ("a", "h2", "h3", "h4"))
    is_uniform = count >= 0.6 * len(members) and texts >= 3
    is_list = first.tag in ("li", "article") or (first.tag != "tr" and len(members) > MANY_ROWS)
    return is_uniform and ((has_title and is_list) or recurrence < 0.95)
