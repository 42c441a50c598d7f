"""Notices that a page holds only some of its records, and has no pager that leads to the rest.

It reads the source around the list, so that it needs no tree of the whole page.
"""

from __future__ import annotations

import re

from lxml import etree
from lxml.etree import _Element as Element

from schemafilter.pages.nodes import Node, tidy
from schemafilter.wrapper.apply.reading import quote

REACH = 2000
"""Characters of source on each side of the list, which hold its count and its button."""

Margins = tuple[str, str]
"""The source before and after a part of a page."""

_TAG = re.compile(r"<[^<>]*>")
_PAGER = re.compile(r"""rel=["']?next|pag(?:ina|er|ing)|>\s*2\s*</a""", re.IGNORECASE)
_HIDDEN = re.compile(r"(?<![\w-])(?:hidden|hide|disabled|d-none)\b|display:\s*none")
_MORE = re.compile(
    r""">\s*+(load\ more|(?:show|view|see)\ more\ (?:results|products|items|posts|articles|events)
    | (?:mehr|weitere)\ (?:\w+\ )?laden | meer\ (?:\w+\ )?laden | laad\ meer | charger\ plus
    | (?:cargar\ más|carregar\ mais|carica\ altr|ladda\ fler|za[lł]aduj\ więcej|načíst\ další)
    | (?:загрузить|показать)\ ещ[её] | daha\ fazla\ yükle | [加載][载入]更多 | さらに読み込む
    )[^<>]{0,20}<""",
    re.IGNORECASE | re.VERBOSE,
)
_OF = r"(?:out of|of|von|sur|de|di|van|av|af|z|из) (?:about )?(\d[\d.,]*\d|\d)"
_SHARE = re.compile(
    rf"(?<![\w.,–-])(?<![Pp]age )(?<!Seite )(?<!gina )(?:1 ?(?:[-–]|to) ?)?(\d+) (?:\w+ )?{_OF}"
)
_DECLARED = "ancestor-or-self::*/@aria-rowcount | @aria-setsize"
HEADER_ROWS = 3
"""ARIA's count of rows includes the header's and the footer's."""


def unloaded(first: Node, last: Node, count: int, margins: Margins) -> str | None:
    """Say how a list of ``count`` records, from one node to another, shows that it has more."""
    after = _beside(last.element, is_before=False) + margins[1]
    if _PAGER.search(after, 0, REACH):
        return None
    for more in _MORE.finditer(after, 0, REACH):
        wrapping = "".join(after[: more.start()].split("<")[-2:])
        if not _HIDDEN.search(wrapping):
            return (
                f"it holds {count} records, and a button that says {quote(tidy(more[0][1:-1]))}."
                " To get them all, use: schemafilter crawl URL"
            )
    before = margins[0] + _beside(first.element, is_before=True)
    said = tidy(_TAG.sub(" ", f"{before[-REACH:]} | {after[:REACH]}"))
    shares = _SHARE.finditer(said) if f"{count} " in said else ()
    totals = [re.sub(r"\D", "", share[2]) for share in shares if share[1] == str(count)]
    declared = (total for total in first.element.xpath(_DECLARED) if total.isdecimal())
    totals += [total for total in declared if int(total[:9]) > count + HEADER_ROWS]
    for total in totals:
        if int(total[:9]) > count and not _PAGER.search(before[-REACH:]):
            return f"it holds {count} of the {total} records that it announces"
    return None


def _beside(element: Element, *, is_before: bool) -> str:
    """At least the nearest ``REACH`` characters of source on one side of an element."""
    pieces: list[str] = []
    for level in (element, *element.iterancestors()):
        for sibling in level.itersiblings(preceding=is_before):
            if sum(map(len, pieces)) > REACH:
                break
            if sibling.tag not in ("script", "style", "head"):
                pieces.append(etree.tostring(sibling, encoding="unicode"))
    return "".join(reversed(pieces) if is_before else pieces)
