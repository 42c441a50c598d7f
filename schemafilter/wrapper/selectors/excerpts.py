"""Cuts a page's list out of its source with frostwork, which builds no tree."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from schemafilter.pages.ending import has_its_end
from schemafilter.wrapper.apply.unloaded import REACH, Margins
from schemafilter.wrapper.model import Compiled

_HINTS = "html > * > base, html > * > link[rel$=anonical], html > * > meta[property='og:url']"
"""What tells a page's address. Asking for their ``href`` would decode that of every link."""
_TAG_NAME = re.compile(r"<([^\s/>]+)")
_SOUGHT = 200
"""Characters of the list by which its place in the source is found."""


class Excerpt(NamedTuple):
    source: bytes
    """A page whose body has only the elements that hold the records."""
    margins: Margins
    spare_markers: int


class Excerpter:
    def __init__(self, form: Compiled) -> None:
        import frostwork

        self._form = form
        self._scanner = frostwork.Page().field_all("hints", _HINTS)
        self._scanner.field_all("holders", form.holders_css)
        inside = ", ".join(f"{css} {form.marker}" for css in form.holders_css.split(", "))
        for name, selector in {"markers": form.marker, "inside": inside}.items():
            self._scanner.field_all(name, selector if form.marker else "frameset")
        self._start = 0
        """Where the list began on the last page. On the next it is mostly close by."""

    def cut(self, markup: bytes) -> Excerpt | None:
        """Return the list, unless there is any sign that it is not all of the records."""
        if not has_its_end(markup) or b"\0" in markup:
            return None
        try:
            found = self._scanner.extract(markup, "utf-8")
        except ValueError:  # A selector that frostwork does not take.
            return None
        holders = found.get_all("holders")
        if not holders or not all(map(_is_whole, holders)):
            return None
        body = "".join(holders)
        if any(inner in outer for outer, inner in pairwise(holders)) or "<![CDATA[" in body:
            return None  # Only the top of a page tells whether CDATA is text.
        spare = len(found.get_all("markers")) - len(found.get_all("inside"))
        if spare > self._form.spare_markers:
            return None
        source = f"<html><head>{''.join(found.get_all('hints'))}</head><body>{body}</body></html>"
        margins = self._margins(markup, holders)
        return margins and Excerpt(source.encode(), margins, spare)

    def _margins(self, markup: bytes, holders: list[str]) -> Margins | None:
        """frostwork gives each line's end as one character, and a page may have two."""
        first, last = holders[0][:_SOUGHT].encode(), holders[-1][-_SOUGHT:].encode()
        spellings = [(first, last), (_with_returns(first), _with_returns(last))]
        for opening, closing in spellings[:: -1 if b"\r" in markup else 1]:
            start = markup.find(opening, self._start - self._start // 8)
            start = markup.find(opening) if start < 0 else start
            length = sum(map(len, holders))
            if start >= 0 and (end := markup.find(closing, start + max(0, length - _SOUGHT))) >= 0:
                self._start, end = start, end + len(closing)
                before, after = markup[max(0, start - REACH) : start], markup[end : end + REACH]
                return before.decode(errors="ignore"), after.decode(errors="ignore")
        return self._margins(markup.replace(b"\r\n", b"\n"), holders) if b"\r\n" in markup else None


def _with_returns(source: bytes) -> bytes:
    return source.replace(b"\n", b"\r\n")


def _is_whole(holder: str) -> bool:
    """Whether it was closed by its own end tag, and not by one that was meant for another."""
    name = _TAG_NAME.match(holder)
    if name is None or not holder.endswith(end_tag := f"</{name[1]}>"):
        return False
    return holder.count(name[0]) <= holder.count(end_tag) or holder.count(end_tag) == len(
        re.findall(rf"{re.escape(name[0])}[\s/>]", holder)
    )
