"""The candidates of one record: every text, attribute and embedded fact that could be a value."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from schemafilter.align.siblings import table_headers
from schemafilter.pages.nodes import HEADINGS, Node, text_of, tidy
from schemafilter.values.labels import LONGEST_LABEL
from schemafilter.values.vocabulary import plain_words
from schemafilter.wrapper.apply.selecting import Scope, lines_in
from schemafilter.wrapper.model import Selector

SHORT = 300
"""Characters. A longer text is prose."""
LIST_REACH = 7
"""A list's items may be spread over sections this many levels deep."""

_LETTER = re.compile(r"[^\W\d_]|#")
_WORTH_READING = re.compile(r"[^\W_]")


@dataclass(slots=True)
class Candidate:
    """A value, and where it stands."""

    value: str
    source: str
    """One of text, line, list, attribute, meta, linked, script, address and section."""
    node: Node | None = None
    """The element or text that shows it, or the nearest to it."""
    key: str = ""
    """The name of its attribute or property, in plain words."""
    path: str = ""
    """What stands above that property."""
    items: tuple[str, ...] = ()
    """The values, if it is a list."""
    way: Selector | None = None
    """How it is read. With a node, the XPath is what follows the node's own."""
    label: str = ""
    """The label that was cut off its text."""
    kept: float = 1.0
    """The share of the text that a cut has left."""
    rivals: int = 1
    """How many different values its property has."""
    first: Node | None = None
    """Where a line or a list begins."""


class RecordText:
    """A record's nodes in reading order, with what stands around each."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.nodes = [node for top in scope.nodes for node in top.walk()]
        self.texts: list[Node] = []
        self.start: dict[Node, int] = {}
        """How many texts stand before each node."""
        self.heading: dict[Node, Node | None] = {}
        heading = None
        for node in self.nodes:
            self.start[node], self.heading[node] = len(self.texts), heading
            if node.is_text and _WORTH_READING.search(node.raw):
                self.texts.append(node)
            elif node.tag in HEADINGS or node.tag in ("legend", "summary", "caption"):
                heading = node
        self.size: Counter[Node | None] = Counter()
        """Characters, and those of them in links."""
        self.linked: Counter[Node | None] = Counter()
        self.count: Counter[Node | None] = Counter()
        for node in reversed(self.nodes):
            if node.is_text:
                self.size[node] = len(node.text)
                self.count[node] = bool(_WORTH_READING.search(node.raw))
            elif node.tag == "a":
                self.linked[node] = self.size[node]
            for counter in (self.size, self.linked, self.count):
                counter[node.parent] += counter[node]
        self._headers: dict[Node | None, dict[int, str]] = {}
        self.names = {node: names_of(node) for node in self.nodes}

    @cached_property
    def all_names(self) -> set[str]:
        """Every class, id and short text, in plain words."""
        texts = (plain_words(one.text) for one in self.texts if _could_label(one.text))
        return {*texts, *(name for names in self.names.values() for name in names)}

    def before(self, node: Node) -> Node | None:
        """The short text just before a node, which may be its label."""
        at = self.start[node] - 1
        text = self.texts[at] if at >= 0 else None
        return text if text and _could_label(text.text) else None

    def after(self, node: Node) -> Node | None:
        at = self.start[node] + self.count[node]
        text = self.texts[at] if at < len(self.texts) else None
        return text if text and _could_label(text.text) else None

    def header(self, node: Node) -> str:
        """The header of the table column that a node stands in."""
        cell = next((one for one in (node, *node.ancestors()) if one.tag == "td"), None)
        if cell is None or cell.parent is None or cell not in self.start:
            return ""
        row, group = cell.parent, cell.parent.parent
        if group is None or (row is group.children[0] and group.tag == "table"):
            return ""
        if group not in self._headers:
            self._headers[group] = table_headers(row) or _first_row(group)
        header = self._headers[group].get(cell.column or 0, "")
        return cell.get("data-label") or cell.get("data-title") or header * (header != cell.text)

    @cached_property
    def in_column_headers(self) -> set[Node]:
        """The nodes of the header rows that have plain cells below. They name values."""
        tables = {_table_of(one) for one in self.nodes if one.tag == "td"}
        rows = (one for one in self.nodes if one.tag == "tr" and len(one.children) > 1)
        headers = (row for row in rows if all(one.tag == "th" for one in row.children))
        return {node for row in headers if _table_of(row) in tables for node in row.walk()}

    @cached_property
    def shown(self) -> list[Candidate]:
        """Each element's text, each text beside elements, and each line of several nodes."""
        found = []
        for node in self.nodes:
            if not self.count[node] or self.size[node] > SHORT * 10:
                continue
            if node.is_text:
                if node in self.scope.nodes or (node.parent and len(node.parent.children) > 1):
                    found.append(Candidate(node.text, "text", node))
            elif not self.only_wraps(node) and (self.size[node] <= SHORT or self.count[node] < 12):
                found.append(Candidate(node.text, "text", node))
        for node in self.nodes:
            if not node.is_text and any(not one.is_inline for one in node.children):
                found += self._lines_of(node)
        return found

    def only_wraps(self, node: Node) -> bool:
        size = self.size[node]
        return any(not one.is_text and self.size[one] == size for one in node.children)

    def _lines_of(self, node: Node) -> Iterator[Candidate]:
        if sum(one.is_inline and self.count[one] > 0 for one in node.children) < 2:
            return
        lines = [(line, text) for line in lines_in(node.children) if (text := text_of(line))]
        for nth, (line, text) in enumerate(lines):
            if len(line) > 1 and line[0].parent is node and len(text) <= SHORT:
                way = Selector(lines=True, nth=nth)
                yield Candidate(text, "line", node, way=way, first=line[0])

    @cached_property
    def blocks(self) -> list[Candidate]:
        """The long texts that ``shown`` leaves out, and that are mostly paragraphs."""
        return [
            Candidate(node.text, "text", node)
            for node in self.nodes
            if self.size[node] > SHORT
            and (self.size[node] > SHORT * 10 or self.count[node] >= 12)
            and 2 * self.linked[node] < self.size[node]
            and 2 * sum(self.size[one] for one in node.children if _is_prose(one)) > self.size[node]
        ]

    @cached_property
    def lists(self) -> list[Candidate]:
        """Look-alikes under one element, the lines of an element, and those under a heading."""
        groups: dict[tuple[Node, str, str], list[Node]] = defaultdict(list)
        for node in self.nodes:
            if node.is_text or not self.count[node] or self.size[node] > SHORT * 10:
                continue
            roles = [one for one in node.classes if one in node.roles][:2]
            for role in [""] * (node.tag in ("li", "p", "tr", "a")) + roles:
                for _, above in zip(range(LIST_REACH), node.ancestors(), strict=False):
                    if above in self.start:
                        groups[above, node.tag, role].append(node)
        found, seen = [], set()
        for (above, tag, role), items in sorted(
            groups.items(), key=lambda one: self.size[one[0][0]]
        ):
            if len(items) > 1 and (mark := (items[0], items[-1], len(items))) not in seen:
                seen.add(mark)
                way = Selector(xpath=f"//{step_for(tag, role)}")
                found.append(_list([one.text for one in items], above, way, items[0]))
        for node in self.nodes:
            if any(one.tag == "br" for one in node.children) and self.size[node] <= SHORT * 10:
                lines = [text_of(line) for line in lines_in(node.children)]
                found.append(_list(lines, node, Selector(lines=True), node))
            elif node.tag in HEADINGS[1:] and node.parent in self.start and node.parent:
                found += self._section(node, node.parent)
        return [one for one in found if len(one.items) > 1]

    def _section(self, heading: Node, parent: Node) -> Iterator[Candidate]:
        body = []
        for one in parent.children[parent.children.index(heading) + 1 :]:
            if one.tag == heading.tag:
                break
            if one.tag in ("p", "ul", "ol"):
                body.append(one)
        if len(body) > 1:
            own = literal(xpath_text("".join(map(str, heading.element.itertext()))))
            xpath = (
                "/*[self::p or self::ul or self::ol]"
                f"[preceding-sibling::{heading.tag}[1][normalize-space()={own}]]"
            )
            lines = [text_of(line) for one in body for line in lines_in(one.children)]
            yield _list(lines, parent, Selector(xpath=xpath, lines=True), body[0])


def _list(texts: list[str], node: Node, way: Selector, first: Node) -> Candidate:
    items = tuple(filter(None, texts))
    return Candidate(" ".join(items), "list", node, items=items, way=way, first=first)


def _is_prose(node: Node) -> bool:
    return node.is_inline or node.tag in ("p", "ul", "ol", "blockquote")


def _could_label(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and _LETTER.search(text) is not None


def _table_of(node: Node) -> Node | None:
    return next((one for one in node.ancestors() if one.tag == "table"), None)


def _first_row(group: Node) -> dict[int, str]:
    """Many tables have plain cells for headers. They have no digits, unlike the rows below."""
    for row in group.children[:3]:
        cells = [one for one in row.children if one.column is not None]
        if len(cells) > 2 and not any(map(str.isdigit, row.text)):
            return {one.column or 0: one.text for one in cells}
    return {}


def names_of(node: Node) -> tuple[str, ...]:
    """An element's own names, in plain words. Those of the body describe the page, not a value."""
    if node.is_text or node.tag == "body" or not node.element.keys():
        return ()
    marks = (value for key, value in node.element.items() if _NAMING.fullmatch(str(key)))
    return tuple(plain_words(one) for one in (*node.classes[:8], *marks) if len(one) < 60)


_NAMING = re.compile(
    r"id|rel|name|headers|itemprop|data-(?:test|qa|cy|auto|comp|role|field|sel|hook).*"
)


def step_for(tag: str, role: str = "") -> str:
    """An XPath step to the elements of a tag that have a class."""
    name = tag if re.fullmatch(r"[a-z][a-z\d-]*", tag) else f"*[name()={literal(tag)}]"
    test = f"[contains(concat(' ', normalize-space(@class), ' '), {literal(f' {role} ')})]"
    return name + test * bool(role)


def literal(text: str) -> str:
    """Quote a text for XPath, which has no escapes."""
    text = re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)
    if "'" not in text or '"' not in text:
        return f'"{text}"' if "'" in text else f"'{text}'"
    return "concat('" + text.replace("'", "', \"'\", '") + "')"


def xpath_text(raw: str) -> str:
    """What XPath's ``normalize-space`` makes of a text. Unlike ``tidy`` it keeps hard spaces."""
    return re.sub(r"[ \t\r\n]+", " ", raw).strip(" ") if tidy(raw) else ""
