"""Writes XPaths that find a node in its record, and should in the records of later pages too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from schemafilter.learning.page_index import index_of
from schemafilter.pages.nodes import HEADINGS, ROW_CLASS, Node, unnumbered
from schemafilter.schema.types import Instance
from schemafilter.values.labels import LABEL, LONGEST_LABEL

MARKED_LEVELS = 8
MOST_MARKS = 4

_GENERATED = re.compile(r"\d{3}|\d[a-z]+\d|^(?:css|sc|jsx)-", re.IGNORECASE)
"""Such a class or id changes with each page, or with each build of the site."""
_NUMBERED = re.compile(r"[-_]\d+$|^\D+\d+$")
_BLOCKS = ("p", "ul", "ol")
_HAS_TEXT = "[normalize-space(translate(., '\u00a0', ' '))]"
"""To XPath, a hard space is text."""


def xpaths_to(node: Node, record: Instance, label: str = "") -> Iterator[str]:
    """Yield XPaths by the node's label, by its marks and by its position: the most durable first.

    Any of them may find something else in another record, so each has to be tried.
    """
    is_page = record.nodes[0].tag == "body"
    start = "//" if is_page else ".//"
    line = [node]
    while line[-1] not in record.nodes and line[-1].parent:
        line.append(line[-1].parent)
    steps = [_position(above, record) for above in line]
    by_label = list(_by_label(node, record, start))
    yield from by_label * bool(label)
    marked = [(at, mark) for at, above in enumerate(line[:MARKED_LEVELS]) for mark in _marks(above)]
    below = [(at, "/".join([mark, *reversed(steps[:at])])) for at, mark in marked[:MOST_MARKS]]
    yield from (start + path for _, path in below)
    for inner, path in below[:2]:
        outer = [mark for at, mark in marked if at > inner][:MOST_MARKS]
        yield from (f"{start}{mark}//{path}" for mark in outer)
    if not node.is_text:
        yield start + step_for(node.tag)
    if node.tag == "a" and len(node.text) <= LONGEST_LABEL:
        for word in re.findall(r"[^\W\d_]{2,}", node.text)[:4]:
            yield f"{start}a[contains(., {literal(word)})]"
    yield from by_label * (not label and not is_page)
    yield from (f"({start}{path})[last()]" for _, path in below[:1] if not is_page)
    yield "/".join(["/html" if is_page else ".", *reversed(steps)])


def _by_label(node: Node, record: Instance, start: str) -> Iterator[str]:
    step = "text()" if node.is_text else step_for(node.tag, "".join(roles_of(node)[:1]))
    if own := LABEL.match(node.text):
        yield f"{start}{step}[starts-with(normalize-space(), {literal(own[0])})]"
    index = index_of(record.page)
    if (place := index.start.get(node, 0)) > index.span(record.nodes)[0]:
        before = index.texts[place - 1]
        if len(before.text) <= LONGEST_LABEL + 1:
            said = literal(_normalized(before.raw))
            yield f"{start}text()[normalize-space()={said}]/following::{step}{_HAS_TEXT}[1]"


def _marks(node: Node) -> list[str]:
    """Steps that tell an element by what it is."""
    if node.is_text or node.tag == "body":
        return []
    tag = step_for(node.tag)
    stated = ((name, node.get(name)) for name in ("itemprop", "id", "data-testid", "data-test"))
    marks = [f"{tag}[@{name}={literal(v)}]" for name, v in stated if v and not _GENERATED.search(v)]
    roles = roles_of(node)
    marks += [step_for(node.tag, role) for role in dict.fromkeys((*roles[:2], *roles[-1:]))]
    return ["h1"] * (node.tag == "h1") + marks


def _position(node: Node, record: Instance) -> str:
    siblings = record.nodes if node in record.nodes or not node.parent else node.parent.children
    number = [other for other in siblings if other.tag == node.tag].index(node) + 1
    return f"text(){_HAS_TEXT}[{number}]" if node.is_text else f"{step_for(node.tag)}[{number}]"


def section_under(heading: Node) -> tuple[str, list[Node]]:
    """Return the XPath from its parent to the blocks up to the next such heading, and those."""
    siblings = heading.parent.children if heading.parent else []
    ends, blocks = HEADINGS[: HEADINGS.index(heading.tag) + 1], []
    for node in siblings[siblings.index(heading) + 1 :]:
        if node.tag in ends:
            break
        blocks += [node] * (node.tag in _BLOCKS)
    said = literal(_normalized("".join(map(str, heading.element.itertext()))))
    block, end = (" or ".join(f"self::{tag}" for tag in tags) for tags in (_BLOCKS, ends))
    return f"/*[{block}][preceding-sibling::*[{end}][1][normalize-space()={said}]]", blocks


def roles_of(node: Node) -> tuple[str, ...]:
    """An element's classes that say what it is, in their order."""
    return _lasting(node.classes, node.roles)


@lru_cache(maxsize=8192)
def _lasting(classes: tuple[str, ...], roles: frozenset[str]) -> tuple[str, ...]:
    """A generated class is still better than none, but for the digest of a table's headers."""
    classes = tuple(name for name in classes if not name.startswith(ROW_CLASS))
    lasting = tuple(name for name in classes if name in roles and not _GENERATED.search(name))
    generated = (name for name in classes if unnumbered(name) in roles)
    return lasting or tuple(name for name in generated if not _NUMBERED.search(name))


@lru_cache(maxsize=4096)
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


def _normalized(raw: str) -> str:
    """What XPath's ``normalize-space`` makes of a text. It keeps hard spaces."""
    return re.sub(r"[ \t\r\n]+", " ", raw).strip(" ")
