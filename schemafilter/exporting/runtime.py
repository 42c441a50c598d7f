"""What an exported parsel module runs on. bundling.py copies the definitions that it uses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import pairwise
from typing import Any

from lxml import etree
from parsel import Selector

from schemafilter.pages.addresses import address_in
from schemafilter.pages.nodes import _HIDING_CLASS, _HIDING_STYLE, BLOCK_TAGS, UNREAD_TAGS, tidy
from schemafilter.text.labels import LABEL
from schemafilter.wrapper.apply.assembly import absolute
from schemafilter.wrapper.apply.pairing import _COMES_IN_NUMBERS, _EMPHASIS


def open_page(page: Any, url: str | None, learned_url: str | None = None) -> Item:
    """Parse a page, or copy its tree, and drop what is not part of what it says."""
    if hasattr(page, "url"):
        page, url = page.text, url or str(page.url)
    root = deepcopy(page.root) if isinstance(page, Selector) else Selector(page, "html").root
    claimed = root.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    url = url or next((one for one in claimed if one.startswith("http")), learned_url)
    base = absolute(root.xpath("normalize-space(//base/@href)"), url) or url
    # lxml leaves the newer void elements open, so that they hold what follows them.
    etree.strip_tags(root, "tbody", "wbr", "source", "track", "embed", etree.Comment)
    etree.strip_elements(root, *UNREAD_TAGS - {"head"}, with_tail=False)
    return Item(root, base)


def pad_cells(page: Item) -> None:
    """Put an empty cell wherever another spans, so that ``td[3]`` is the third column."""
    for cell in page.find("//tr/*[@colspan > 1][@colspan < 1000]"):
        for _ in range(int(float(cell.get("colspan"))) - 1):
            cell.addnext(cell.makeelement(cell.tag, rowspan=cell.get("rowspan", "1")))
    for row in page.find("//tr[following-sibling::tr[1]]"):
        below = next(row.itersiblings("tr"))
        for at, cell in enumerate(row):
            if (rows := cell.get("rowspan", "")).isdecimal() and int(rows) > 1:
                below.insert(at, cell.makeelement(cell.tag, rowspan=str(int(rows) - 1)))


class Item:
    """A page, a record or an item of a list. Paths start at its first element."""

    def __init__(self, first: Any, base: str | None, end: Any = None) -> None:
        self.first, self.base, self.end = first, base, end

    def find(self, *paths: str, every: bool = True, having: Any = None) -> list[Any]:
        """Return the matches in page order: all, or for each path the first with a value."""
        functions = {(None, one.__name__): one for one in (like, label, after)}
        found: list[Any] = []
        for path in paths:
            matches = self.first.xpath(path, extensions=functions)
            if self.end is not None and path.startswith("following-sibling"):
                beyond = {self.end, *self.end.itersiblings()}
                matches = [one for one in matches if beyond.isdisjoint([one, *one.iterancestors()])]
            found += matches if every else _first(list(filter(having, matches)))
        return self.first.xpath("$found | $found", found=found) if len(paths) > 1 else found

    def items(self, *paths: str) -> list[Item]:
        """Each match starts an item, which goes on over its siblings up to the next."""
        starts = self.find(*paths)
        return [Item(a, self.base, b) for a, b in pairwise([*starts, self.end])]

    def texts(
        self, *paths: str, prefix: str = "", suffix: str = "", every: bool = True
    ) -> list[str]:
        found = self.find(*paths, every=every, having=text_in)
        texts = (text_in(one).removeprefix(prefix) for one in found)
        return list(filter(None, (text.lstrip().removesuffix(suffix).rstrip() for text in texts)))

    def text(self, *paths: str, every: bool = False, **trim: str) -> str | None:
        whole = ""
        for text in self.texts(*paths, every=every, **trim):
            is_name = len(text) < 40 and whole[-1:].isalnum() and not text[0].islower()
            whole += (", " if is_name else " ") + text
        return whole[1:] or None

    def addresses(self, attribute: str, *paths: str) -> list[str]:
        found = (address_in(one, attribute) for one in self.find(*paths))
        return [absolute(address, self.base) for address in found if address]

    def address(self, attribute: str, *paths: str) -> str | None:
        return next(iter(self.addresses(attribute, *paths)), None)


def _first(matches: list[Any]) -> list[Any]:
    """The first match, and its like right behind it, such as a second author."""
    bare = [one for one in matches if not _roles(one) and one.getparent() is matches[0].getparent()]
    matches = bare or matches  # A path that asks for no class prefers an element without one.
    taken = matches[:1]
    for one in matches[1:]:
        is_next = one.getprevious() is taken[-1] and not re.search(r"\w", taken[-1].tail or "")
        is_new = one.tag == "p" and not _roles(one) and len("".join(taken[0].itertext())) <= 90
        if (
            is_next
            and not is_new
            and one.tag in _COMES_IN_NUMBERS
            and _roles(one) == _roles(taken[-1])
        ):
            taken.append(one)
    return taken


def like(context: Any, names: str) -> bool:
    """In a path: no sibling has more of these classes, and it has some of them or none at all."""
    element, wanted = context.context_node, set(names.split())
    best = max(len(_roles(one) & wanted) for one in element.getparent().iterchildren(element.tag))
    return len(_roles(element) & wanted) == best and bool(best or not element.get("class"))


def label(context: Any, name: str) -> bool:
    """In a path: the element opens with this label."""
    return _label_in(context.context_node.itertext()) == name


def after(context: Any, name: str) -> bool:
    """In a path: this label stands right before the element."""
    before = reversed(context.context_node.xpath("preceding-sibling::node()"))
    labels = (_label_in([one] if isinstance(one, str) else one.itertext()) for one in before)
    return next(filter(None, labels), None) == name


def _label_in(texts: Iterable[str]) -> str:
    first = tidy(next((text for text in texts if re.search(r"\w", text)), ""))
    return found[1] if (found := LABEL.match(first)) else first


def _roles(element: Any) -> set[str]:
    return set(re.sub(r"\d+", "#", element.get("class", "")).split())


def text_in(element: Any) -> str:
    """Hidden parts stay out, unless there is nothing else."""
    return tidy("".join(_pieces(element, False))) or tidy("".join(_pieces(element, True)))


def _pieces(element: Any, with_hidden: bool) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if isinstance(child.tag, str):
            gap = " " if _is_block(child) else ""
            is_shown = with_hidden or not _is_hidden(child)
            yield from (gap, *(_pieces(child, with_hidden) if is_shown else ()), gap)
        yield child.tail or ""


def _is_block(element: Any) -> bool:
    return element.tag in BLOCK_TAGS or "-" in str(element.tag)


def _is_hidden(element: Any) -> bool:
    return (
        element.get("hidden") is not None
        or _HIDING_STYLE.search(element.get("style", "")) is not None
        or any(map(_HIDING_CLASS.fullmatch, element.get("class", "").split()))
    )


def mark_runs(item: Item, path: str, apart: str = "", inline: str = "") -> None:
    """Put each stretch of loose text, with its inline markup, in a ``run`` for a path to name."""
    for parent in item.find(f"({path})[not(run)]"):
        breaks = {*filter(_is_block, parent), *(parent.xpath(apart) if apart else ())}
        children, run = list(parent), _new_run(parent, "text")
        parent.insert(0, run)
        for child in children:
            if child in breaks:
                child.addnext(run := _new_run(child, "tail"))
            else:
                run.append(child)
        for run in parent.findall("run"):
            flows = any(one.tag in _EMPHASIS or one.tag in inline.split() for one in run)
            text = text_in(run) if flows or run.xpath("text()[normalize-space()]") else ""
            if not re.search(r"\w" if breaks else ".", text):
                run.tag = "gap"
        etree.strip_tags(parent, "gap")


def _new_run(holder: Any, side: str) -> Any:
    run = holder.makeelement("run")
    # lxml reads control characters, but will not set them.
    run.text = re.sub(r"[\0-\x1f\ufffe\uffff]", " ", getattr(holder, side) or "")
    setattr(holder, side, None)
    return run


def is_marked(item: Item, *marks: str) -> bool:
    """Whether an item has one of these texts, or a class such as ".advert"."""
    found = {f".{role}" for one in item.first.iter("*") for role in _roles(one)}
    return not found.union(map(tidy, item.first.itertext())).isdisjoint(marks)


def filled(objects: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
    return [one for one in objects if any(one.values())]


def weigh(record: dict[str, Any], weights: dict[str, float]) -> float:
    return round(sum(weight for name, weight in weights.items() if record[name]), 2)
