"""Refuses a file that is plainly not HTML, and says what it is.

Any text parses as HTML, so a feed or a JSON file would otherwise give a table of nonsense.
"""

from __future__ import annotations

import re

from schemafilter.errors import PageError

_SNIFFED_BYTES = 2048
_PREAMBLE = rb"(?:\s|<\?[^>]*>|<!--.*?-->|<!doctype[^>]*>)*+"
_FIRST_TAG = re.compile(_PREAMBLE + rb"<([a-z][\w:.-]*)", re.IGNORECASE | re.DOTALL)
_FEED_ROOTS = (b"rss", b"feed", b"rdf:rdf", b"urlset", b"sitemapindex")
_ANY_TAG = re.compile(rb"<[a-zA-Z!]")
_WHOLE_PAGE = re.compile(rb"^\s*<(?:!doctype html|html)", re.IGNORECASE | re.MULTILINE)

_OPENINGS = {
    "an archive. To read it, end its name in .zip, .warc or .warc.gz": rb"WARC/|PK\x03\x04",
    "a Safari web archive. Save the page as Page Source instead": rb"bplist00",
    "a binary file, not an HTML page": rb"%PDF-|.*[\x00-\x08\x0e-\x1a]",
    "MHTML. To read it, end its name in .mhtml": rb"[\w-]+: .*(?i:multipart/related)",
    "a HAR file. To read it, end its name in .har": rb'\s*\{\s*"log"\s*:',
    "JSON, not an HTML page": rb'\s*(?:[\[\s]*\{\s*"[^"<>]*"\s*:|\[[\[\s]*")',
    "a script, not an HTML page": rb"\s*(?:#!|/\*|[!(]function\b|(?:var|const|let) \w+ ?=)",
}
_EXTENSIONS = {
    "a table": (".csv", ".tsv"),
    "Markdown": (".md", ".markdown"),
    "a script": (".js", ".mjs", ".jsx", ".ts", ".tsx", ".py"),
    "a style sheet": (".css",),
}
"""These may quote a few tags, and have no opening of their own."""


def check_is_html(markup: bytes, name: str) -> None:
    """Raise PageError unless ``markup``, in UTF-8, is a page or a fragment of one."""
    if first := _FIRST_TAG.match(markup):
        if first[1] != b"html" and _is_xml(markup, first[1].lower()):
            raise PageError(name, f"it is XML (<{first[1].decode()}>), not an HTML page")
        return
    if not markup.strip():
        raise PageError(name, "it is empty")
    head = markup[:_SNIFFED_BYTES]
    if not head.lstrip().startswith(b"<!"):
        for what, opening in _OPENINGS.items():
            if re.match(opening, head, re.DOTALL):
                raise PageError(name, f"it is {what}")
    for what, extensions in _EXTENSIONS.items():
        if name.lower().endswith(extensions) and not _WHOLE_PAGE.search(head):
            raise PageError(name, f"it is {what}, not an HTML page")
    if not _ANY_TAG.search(markup):
        raise PageError(name, "it has no HTML tags, so it is not a page")


def _is_xml(markup: bytes, root: bytes) -> bool:
    if root == b"svg":  # A fragment may open with a sheet of icons.
        return markup.rstrip().endswith(b"</svg>") and b"<div" not in markup
    if not markup[:_SNIFFED_BYTES].lstrip().startswith(b"<?xml"):
        return root in _FEED_ROOTS
    from lxml.html.defs import tags

    return root.decode().rpartition(":")[2] not in tags
