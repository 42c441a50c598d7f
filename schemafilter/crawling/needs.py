"""Whether pages need a browser. One is tried only where the plain pages do not prove whole."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from schemafilter.browser.chromium import find_chromium
from schemafilter.browser.fetcher import doubt_scripts, has_scripts
from schemafilter.errors import PageError
from schemafilter.pages.load import PageSource, load_page

OWN_ROWS, OWN_DETAILS = 5, 2
"""Two empty shells differ in fewer texts than this: a heading and, in a list, the pager's."""
_WATCHES_SCROLLING = re.compile(rb"""IntersectionObserver|onscroll|["']scroll["']""")


def is_worth_a_trial(sample: Sequence[PageSource], enough: int, known: Iterable[str] = ()) -> bool:
    """``known`` are the texts that the list has already given for these pages."""
    if not (sample and has_scripts(sample[0])):
        return False
    if len(sample) > 1 and not _WATCHES_SCROLLING.search(sample[0].data or b""):
        own = _texts(sample[1]) - _texts(sample[0]) - set(known)
        if len(own) >= enough:
            return False
    if find_chromium() is None:
        doubt_scripts(sample[0])
        return False
    return True


def shows_more(rendered: PageSource, plain: PageSource) -> bool:
    """A failure counts as more, so that it is reported and not passed over."""
    marks = (b'id="fetched', b'<link rel="next"', b"<!-- schemafilter: ")
    is_marked = any(
        mark in (rendered.data or b"") and mark not in (plain.data or b"") for mark in marks
    )
    return bool(rendered.problem or is_marked or _texts(rendered) - _texts(plain))


def _texts(source: PageSource) -> set[str]:
    try:
        return {node.text for node in load_page(source).body.walk() if node.is_text}
    except PageError:
        return set()
