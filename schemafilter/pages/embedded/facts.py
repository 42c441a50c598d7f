"""A page's embedded data, by address.

An address is a source and a path in it: ``jsonld:Product.offers.price``, ``meta:og:title``,
``microdata:Recipe.name`` or ``script:__NEXT_DATA__.props.pageProps.items``.
"""

from __future__ import annotations

from schemafilter.pages.embedded.paths import texts_by_path
from schemafilter.pages.embedded.sources import SOURCES
from schemafilter.pages.page import Page


class EmbeddedData:
    """Reads a source only when it is asked for, and then once."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._read: dict[str, dict[str, list[object]]] = {}

    def source(self, name: str) -> dict[str, list[object]]:
        if name not in self._read:
            found = self._read[name] = {}
            for key, value in SOURCES[name](self.page.root):
                found.setdefault(key, []).append(value)
        return self._read[name]

    def locate(self, address: str) -> tuple[object, str]:
        """Return the data that an address is in, and the path within it."""
        name, _, path = address.partition(":")
        return self.source(name), path

    def facts(self) -> dict[str, list[str]]:
        return {
            f"{name}:{path}": list(dict.fromkeys(texts))
            for name in SOURCES
            for path, texts in texts_by_path(self.source(name)).items()
        }


def facts_of(page: Page) -> dict[str, list[str]]:
    """Return all that a page states in JSON-LD, microdata, meta tags and scripts, by address.

    >>> from schemafilter import parse_page
    >>> facts_of(parse_page('<meta name="author" content="Ann"><script>ad = {id: 7}</script>'))
    {'meta:author': ['Ann'], 'script:ad.id': ['7']}
    """
    return EmbeddedData(page).facts()
