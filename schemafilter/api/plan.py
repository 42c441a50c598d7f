"""``schemafilter crawl --plan``: what a crawl would make of its first page."""

from __future__ import annotations

from typing import Any

from schemafilter.api.crawl import Crawl
from schemafilter.browser.fetcher import Browsing, site_of
from schemafilter.crawling.next_page import LIKELY, rank_controls
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages


def plan_crawl(page: StrPath, **options: Any) -> dict[str, Any]:
    """Return where a crawl would go from a saved page or an address, which alone is fetched.

    ``next`` is the next page's address and ``press`` the text of a control that loads more, each
    None if there is none. ``probability`` is that of ``next``. The options are those of `crawl`.
    """
    run = Crawl(page, **options)
    if site_of(run.url):
        with run.connect() as fetch:
            sources = [
                fetch(run.url, Browsing() if options.get("render") == "always" else None).result()
            ]
    elif len(sources := list(find_pages([page], run.limits, run.registry))) != 1:
        raise InputError(f"{page}: a plan is for one page")
    loaded = load_page(sources[0], base_url=options.get("base_url"), limits=run.limits)
    ranked = [
        pair for pair in rank_controls(loaded, run.registry, run.next_text) if pair[0] >= LIKELY
    ]
    links = ((round(chance, 3), link.address) for chance, link in ranked if link.address)
    probability, address = next(links, (None, None))
    return {
        "next": address,
        "probability": probability,
        "press": next((control.text for _, control in ranked if not control.address), None),
    }
