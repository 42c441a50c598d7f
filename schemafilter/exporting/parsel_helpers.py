"""What an exported parsel module calls. It is never imported: an export copies what it needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any

from lxml import etree
from parsel import Selector

from schemafilter.align.evidence import has_words, spellings_of
from schemafilter.align.siblings import content_of, siblings_in
from schemafilter.pages.addresses import address_in, image_address, link_address
from schemafilter.pages.base_url import base_address
from schemafilter.pages.limits import DEFAULT_LIMITS
from schemafilter.pages.nodes import TEXT, Node, settable, text_of, tidy
from schemafilter.pages.parse import build_tree, read_plainly
from schemafilter.values.finding import nth_value
from schemafilter.values.labels import LABEL
from schemafilter.wrapper.apply.assembly import absolute, added, trimmed
from schemafilter.wrapper.apply.by_label import value_by_label
from schemafilter.wrapper.apply.selecting import (
    boxed,
    choice_in,
    cut_out,
    is_withdrawn,
    lines_in,
    with_cents,
)
from schemafilter.wrapper.apply.texts import text_in
from schemafilter.wrapper.selectors.traits import cut_up, traits_of

Found = Iterable[Any]
"""What a selector has found, or texts."""


def open_page(page: Any, url: str | None, parse: Callable[[bytes], Any]) -> tuple[Any, Any, bytes]:
    """Return a copy of the page, the base of its links and its source."""
    url = url or getattr(page, "url", None)
    html = page.get() if isinstance(page, Selector) else getattr(page, "text", page)
    markup = html.removeprefix("\ufeff").encode("utf-8", "replace")
    root = parse(markup) if markup.strip() else None
    root = etree.HTML("<body>") if root is None else root
    return Selector(root=root, type="html"), base_address(root, markup, url and str(url)), markup


def plain_tree(markup: bytes) -> Any:
    return read_plainly(markup)[0]


def browsers_tree(markup: bytes) -> Any:
    """This site's markup is misnested, so libxml2 alone would not read it as a browser does."""
    return build_tree(markup, "the page", DEFAULT_LIMITS)


def texts(found: Found, prefix: str = "", suffix: str = "") -> list[str]:
    """What each match says to a reader, without its label."""
    matches = (getattr(match, "root", match) for match in found)
    whole = (text_in(match) if etree.iselement(match) else tidy(str(match)) for match in matches)
    return list(filter(None, (trimmed(text, prefix, suffix) for text in whole)))


def text(found: Found, prefix: str = "", suffix: str = "") -> str | None:
    """The first match that says something. One without a class comes before its look-alikes."""
    found = sorted(found, key=lambda match: bool(getattr(match, "attrib", {}).get("class")))
    return next(iter(texts(found, prefix, suffix)), None)


def joined(found: Found, prefix: str = "", suffix: str = "") -> str | None:
    whole = None
    for more in texts(found, prefix, suffix):
        whole = added(whole, more) if whole else more
    return whole


def attribute(found: Found, name: str) -> list[str]:
    """A name with a colon is worked out, as ``srcset:largest`` is."""
    return texts(address_in(match.root, name) or "" for match in found)


def hrefs(found: Found) -> list[str]:
    """Loose text gives its first link."""
    elements = (m.root.find(".//a[@href]") if m.root.tag == "text" else m.root for m in found)
    return list(filter(None, (link_address(link) for link in elements if link is not None)))


def sources(found: Found) -> list[str]:
    """A lazy image keeps its real address in another attribute than ``src``."""
    return list(filter(None, (image_address(match.root) for match in found)))


def links(addresses: Iterable[str], url: str | None) -> list[str]:
    return [absolute(address, url) for address in addresses]


def link(addresses: Iterable[str], url: str | None) -> str | None:
    return next(iter(links(addresses, url)), None)


def is_filled(found: Found) -> bool:
    return any(isinstance(match, dict) or texts([match]) for match in found)


def join(found: Found, between: str, *, keeps_repeats: bool = False) -> list[str]:
    parts = texts(found) if keeps_repeats else dict.fromkeys(texts(found))
    return [between.join(parts)] if parts else []


def cut(found: Found, pattern: str) -> list[str]:
    return texts(cut_out(pattern, text) for text in texts(found))


def find(found: Found, kind: str, number: int = 0) -> list[str]:
    return texts(nth_value(kind, text, number) for text in texts(found))


def lines(found: Found) -> list[str]:
    return texts(text_of(line) for match in found for line in lines_in(Node(match.root).children))


def cents(found: Found) -> list[str]:
    return texts(with_cents(Node(match.root)) for match in found)


def offered(found: Found, choices: dict[str, list[str]]) -> list[Any]:
    return [match for match in found if not is_withdrawn(getattr(match, "root", match), choices)]


def chosen(found: Found, choices: dict[str, list[str]]) -> list[str]:
    return texts(choice_in(text, choices) for text in texts(found))


def with_unit(values: Found, units: Found) -> list[str]:
    return texts(f"{value} {text(units) or ''}" for value in texts(values))


def labelled(item: Any, label: str, *, as_lines: bool = False) -> list[str]:
    """What stands after a label."""
    top = item.root.find("body") if item.root.tag == "html" else item.root
    value = value_by_label([Node(top)], label)
    return [] if value is None else value.items() if as_lines else [value.text]


def around(item: Any) -> Any:
    """An element around a copy of a record."""
    node = Node(item.root)
    return Selector(root=boxed(node.children if node.tag == "record" else [node]), type="html")


def copy_of(page: Any) -> Any:
    return Selector(root=deepcopy(page.root), type="html")


def open_bodies(tables: Found) -> None:
    """Browsers add a ``tbody``, and authors leave it out, so the selectors do without."""
    for body in [body for table in tables for body in table.root.findall("tbody")]:
        body.tag = "unwrapped"
        etree.strip_tags(body.getparent(), "unwrapped")


def groups(firsts: Sequence[Any]) -> Iterator[Any]:
    """Put an element around each of these and the siblings up to the next."""
    starts = {first.root for first in firsts}
    for first in firsts:
        box, sibling = etree.Element("record"), first.root
        while sibling is not None and not (len(box) and sibling in starts):
            later = sibling.getnext()
            box.append(sibling)
            sibling = later
        yield Selector(root=box, type="html")


def wrap_text(parents: Found, folds: Sequence[str] = (), stops: Sequence[str] = ()) -> None:
    """Put a ``text`` element around each run of loose text, with the markup that flows in it."""
    for parent in (match.root for match in parents):
        for run in cut_up(Node(parent).children, folds, stops):
            if run.tag == TEXT:
                _wrap(parent, run.nodes)


def _wrap(parent: Any, nodes: Sequence[Node]) -> None:
    box, first = parent.makeelement("text"), nodes[0]
    if first.is_text and not first.is_tail:
        parent.insert(0, box)
    else:
        parent.insert(parent.index(first.element) + first.is_tail, box)
    for node in nodes:
        if node.is_text:
            setattr(node.element, "tail" if node.is_tail else "text", None)
            etree.SubElement(box, "span").text = " " * node.spaced + settable(node.raw)
        else:
            etree.SubElement(box, "span").text = " " * node.spaced
            box.append(node.element)
            node.element.tail = None


def has_label(context: Any, name: str) -> bool:
    """The XPath function ``label``, as in ``tr[label('ISBN')]``."""
    said = context.context_node.xpath(".//text()[not(parent::script or parent::style)]")
    first = next(filter(has_words, texts(said)), "")
    label = found[1] if (found := LABEL.match(first)) else first
    return name in (label, *spellings_of(label))


def has_trait(context: Any, kind: str, value: str) -> bool:
    """The XPath function ``is``, as in ``dd[is('after', 'ISBN')]``."""
    element = context.context_node
    parent = element if element.getparent() is None else element.getparent()
    siblings = siblings_in(content_of(Node(parent)))
    for sibling, traits in zip(siblings, traits_of(siblings, [kind]), strict=True):
        if sibling.tag != TEXT and sibling.nodes[0].element is element:
            return (f".{value}" if kind == "role" else f"{kind}:{value}") in traits
    return False


class Stretch:
    """The part of a record from where one object of a list starts to where the next does."""

    def __init__(self, item: Any, elements: set[Any]) -> None:
        self.item, self.elements, self.root = item, elements, item.root

    def css(self, query: str) -> list[Any]:
        return [match for match in self.item.css(query) if match.root in self.elements]

    def xpath(self, query: str) -> list[Any]:
        return [match for match in self.item.xpath(query) if match.root in self.elements]


def objects(read: Callable[..., Any], item: Any, starts: Found, url: str | None) -> list[Any]:
    elements, firsts = list(item.root.iter()), {start.root for start in starts}
    places = [at for at, element in enumerate(elements) if element in firsts or not at]
    stretches = (Stretch(item, set(elements[a:b])) for a, b in pairwise([*places, None]))
    return [found for stretch in stretches if any((found := read(stretch, url)).values())]


def json_objects(read: Callable[..., Any], items: Found, url: str | None) -> list[Any]:
    return [found for item in items if any((found := read(item, url)).values())]
