"""A page's embedded data, by address.

An address is a source and a path in it: ``jsonld:Product.offers.price``, ``meta:og:title``,
``microdata:Recipe.name`` or ``script:__NEXT_DATA__.props.pageProps.items``.
"""

from __future__ import annotations

from schemafilter.pages.embedded.paths import texts_by_path
from schemafilter.pages.embedded.sources import SOURCES, read_source
from schemafilter.pages.page import Page


class EmbeddedData:
    """Reads a source only when it is asked for, and then once."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._read: dict[tuple[str, str], dict[str, object]] = {}

    def source(self, source: str, name: str = "") -> dict[str, object]:
        """Return a source as a JSON object. With a ``name``, its other keys may be missing."""
        if (source, name) not in self._read:
            self._read[source, name] = read_source(self.page.root, source, name)
        return self._read[source, name]

    def locate(self, address: str) -> tuple[object, str]:
        """Return the data that an address is in, and the path within it."""
        source, _, path = address.partition(":")
        return self.source(source, path.partition(".")[0] if source == "script" else ""), path

    def facts(self) -> dict[str, list[str]]:
        return {
            f"{name}:{path}": list(dict.fromkeys(texts))
            for name in SOURCES
            for path, texts in texts_by_path(self.source(name)).items()
        }


def facts_of(page: Page) -> dict[str, list[str]]:
    """Return all that a page states in JSON-LD, microdata, RDFa, meta tags and scripts, by address.

    >>> from schemafilter import parse_page
    >>> facts_of(parse_page('<meta name="author" content="Ann"><script>ad = {id: 7}</script>'))
    {'meta:author': ['Ann'], 'script:ad.id': ['7']}
    """
    return EmbeddedData(page).facts()
