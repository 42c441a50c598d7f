"""What the keys of embedded data tell: a field's name, a title, or the site's plumbing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from schemafilter.learning.naming.proposals import snake_case

_PLUMBING = frozenset(
    """
    tracking tracker analytics gtm ga utm utag pixel beacon impression telemetry datalayer sentry
    experiment experiments abtest abtests flags toggles config configuration settings env runtime
    i18n l10n intl translation translations locale locales dictionary lang
    nav navbar navigation menu menus footer header sidebar breadcrumb breadcrumbs routes router
    facets filters refinements pagination paging cursor consent cookie cookies gdpr seo
    token csrf nonce session auth hash checksum signature typename blurhash placeholder
    css style styles theme layout classname component webpack chunks imports debug cache
    """.split()
)
_PLUMBING_KEYS = frozenset(
    """
    digital_data build_id request_id trace_id potential_action main_entity_of_page is_part_of
    same_as best_rating worst_rating logo publisher in_language speakable position ab_tests
    is_accessible_for_free
    """.split()
)
_ASIDES = frozenset(
    """
    related similar recommended recommendations suggestions trending popular recent recently
    reviews comments variants options images gallery media banners promos promotions links
    categories tags countries currencies languages regions messages strings labels
    """.split()
)
"""Lists that mostly stand beside a page's records, though now and then they are the records."""
_WRAPPERS = frozenset(
    """
    item node nodes edges data attributes fields properties source offers aggregate_rating
    price_specification main_entity og article product twitter citation dc dcterms
    """.split()
)
"""Keys that only hold other keys, and add nothing to their names."""
_OF_THE_PARENT = frozenset(
    "name text value rendered url src href content_url amount formatted".split()
)
"""``{"author": {"name": ...}}`` is the author."""
_TITLES = frozenset({"title", "name", "headline", "subject", "heading"})
_USUAL_NAMES = {"rating_value": "rating", "price_currency": "currency", "headline": "title"}


def steps_of(path: str) -> list[str]:
    """Return a path's keys as names.

    >>> steps_of("offers.priceCurrency"), steps_of("og:site_name")
    (['offers', 'price_currency'], ['og', 'site_name'])
    """
    return [name for step in path.replace(":", ".").split(".") if (name := _name(step))]


@lru_cache(maxsize=4096)
def _name(key: str) -> str:
    return snake_case(key)


def is_plumbing(path: str) -> bool:
    """Whether a path leads into tracking, menus, translations or a framework's own state."""
    if any(key.startswith(("@", "$")) and key != "@value" for key in path.split(".")[1:]):
        return True
    return path.startswith("@") or any(
        step in _PLUMBING_KEYS
        or step.replace("_", "") in _PLUMBING
        or not _PLUMBING.isdisjoint(step.split("_"))
        for step in steps_of(path)
    )


def is_aside(path: str) -> bool:
    return any(not _ASIDES.isdisjoint(step.split("_")) for step in steps_of(path))


def is_title(path: str) -> bool:
    return not _TITLES.isdisjoint(next(names_for(path)).split("_")[-1:])


def names_for(path: str) -> Iterator[str]:
    """Yield names for the value at a path, best first.

    >>> [next(names_for(path)) for path in ("offers.price", "brand.name", "seller.town")]
    ['price', 'brand', 'seller_town']
    """
    steps = steps_of(path) or ["value"]
    telling = [step for step in steps[:-1] if step not in _WRAPPERS] + steps[-1:]
    if len(telling) > 1 and telling[-1] in _OF_THE_PARENT:
        is_address = telling[-1] in ("url", "href") and "image" not in telling[-2]
        yield "_".join(telling[-2:] if is_address else telling[-3:-1])
    elif len(telling) > 1 and telling[-2] in telling[-1]:
        yield telling[-1]
    best = "_".join(telling[-2:])
    yield _USUAL_NAMES.get(best, best)
    yield "_".join(steps[-3:])
