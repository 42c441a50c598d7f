"""Lays the replies of a thread out flat, each with its depth and its parent's position."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter import Node
from schemafilter_lifts.trees import replace_by_text, with_markup

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

POSITION, DEPTH, PARENT = (f"schemafilter-{name}" for name in ("position", "depth", "parent"))
"""A post's place on its page, from 1; how many posts it is below; and its parent's place."""

POST_CLASS = "lifted-post"
"""Replies often have other classes than first posts do, so all get one."""

LEAST_POSTS = 4
LEAST_REPLIES = 2
LEAST_ANSWERED = 3
"""Where no class speaks of replies, this many posts must have some inside them."""
LEAST_TEXT = 25
"""Characters in the usual post. A menu nests too, but its entries say less."""
ALIKE = 0.8
"""This share of the posts has the usual parts. Boxes of a layout nest too, but hold anything."""
MOST_WRAPPERS = 3

_PLAIN_MARKS = ("article", "time", "p")
"""Where posts have no class, each may be known by holding one of these."""
_CALLED_A_THREAD = re.compile(r"repl|child|thread|comment|nested|answer|response", re.IGNORECASE)


def lift_threads(body: Element, markup: str, wrappers: str) -> Iterator[Element]:
    """Move each reply behind the post before it, and yield all posts.

    A post is so many ``wrappers`` above an element with the ``markup``.
    """
    parents = _parents(_posts(with_markup(body, markup), int(wrappers)))
    places = {post: place for place, post in enumerate(parents, 1)}
    depths: dict[Element | None, int] = {None: -1}
    last = None
    for post, parent in parents.items():
        depths[post] = depths[parent] + 1
        post.set("class", (wrappers == "0" and markup.partition(".")[2]) or POST_CLASS)
        post.set(POSITION, str(places[post]))
        post.set(DEPTH, str(depths[post]))
        if parent is not None and last is not None:
            post.set(PARENT, str(places[parent]))
            post.tag = last.tag
            replace_by_text(post)
            last.addnext(post)
        last = post
        yield post


def _posts(marked: Sequence[Element], wrappers: int) -> list[Element]:
    posts = list(marked)
    for _ in range(wrappers):
        above = (element.getparent() for element in posts)
        posts = [
            element
            for element in above
            if element is not None and element.tag not in ("body", "html")
        ]
    return list(dict.fromkeys(posts))


def _parents(posts: Sequence[Element]) -> dict[Element, Element | None]:
    """A reply is inside its parent, or inside something that follows its parent."""
    parents: dict[Element, Element | None] = {}
    latest: dict[Element | None, Element] = {}
    for post in posts:
        homes = list(post.iterancestors())[1:]
        parents[post] = next((latest[home] for home in homes if home in latest), None)
        latest[post.getparent()] = post
    return parents


def find(bodies: Sequence[Element]) -> tuple[str, str] | None:
    """Return the arguments of `lift_threads` for the largest thread on the pages, if any."""
    marked: dict[str, list[Element]] = defaultdict(list)
    for element in (inner for body in bodies for inner in body.iter(etree.Element)):
        if element.tag in _PLAIN_MARKS:
            marked[str(element.tag)].append(element)
        if len(element) < 2:
            continue
        node = Node(element)
        for name in (name for name in node.classes if name in node.roles):
            marked[f"{element.tag!s}.{name}"].append(element)
    best, most = None, 0
    for markup, elements in marked.items():
        if len(elements) < LEAST_POSTS:
            continue
        wrappers = _wrappers(elements)
        if (size := _thread_size(_posts(elements, wrappers))) > most:
            best, most = (markup, str(wrappers)), size
    return best


def _wrappers(elements: Sequence[Element]) -> int:
    """How many levels above the elements each still has an element to itself, and its replies."""
    count = 0
    for level in range(1, MOST_WRAPPERS + 1):
        posts = _posts(elements, level)
        if len(posts) < len(elements) or len({element.tag for element in posts}) > 1:
            break
        count = level
    return count


def _thread_size(posts: Sequence[Element]) -> int:
    """How much the posts say, if they are a thread."""
    parents = _parents(posts)
    replies = {post: parent for post, parent in parents.items() if parent is not None}
    if len(replies) < LEAST_REPLIES:
        return 0
    inside = sum(parent in post.iterancestors() for post, parent in replies.items())
    holders = (
        holder for post in replies for holder in (post, post.getparent()) if holder is not None
    )
    is_called_so = any(_CALLED_A_THREAD.search(holder.get("class", "")) for holder in holders)
    if not is_called_so and (inside < len(replies) or len(set(replies.values())) < LEAST_ANSWERED):
        return 0
    texts = [list(_own_texts(Node(post), parents)) for post in posts]
    parts = [{(n.parent.tag, n.parent.roles) for n in own if n.parent} for own in texts]
    seen = Counter(part for own in parts for part in own)
    usual = {part for part, count in seen.items() if count >= ALIKE * len(posts)}
    # A box around a list, or a part of an item, may share the items' class, but not their parts.
    whole = {
        post for post, own in zip(posts, parts, strict=True) if 2 * len(own & usual) > len(usual)
    }
    if any(len(whole & side) < ALIKE * len(side) for side in (set(replies), set(replies.values()))):
        return 0
    if len({tuple(node.text for node in own) for own in texts}) < ALIKE * len(posts):
        return 0  # It is the site's frame, which each page repeats.
    plain = [sum(len(n.text) for n in own if n.parent and n.parent.tag != "a") for own in texts]
    return sum(plain) if len(usual) > 1 and median(plain) >= LEAST_TEXT else 0


def _own_texts(node: Node, posts: dict[Element, Element | None]) -> Iterator[Node]:
    for child in node.children:
        if child.is_text:
            yield child
        elif child.element not in posts:
            yield from _own_texts(child, posts)
