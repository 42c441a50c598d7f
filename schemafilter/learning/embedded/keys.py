"""What the keys of embedded data tell: a field's name, a title, or the site's plumbing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from schemafilter.learning.naming.proposals import snake_case

_PLUMBING = frozenset(
    """
    tracking analytics gtm utm utag beacon impression telemetry datalayer sentry abtest abtests
    i18n l10n translations locales navbar breadcrumb breadcrumbs facets refinements pagination
    paging cursor consent gdpr seo csrf nonce checksum blurhash css classname webpack debug
    ecommerce pixel
    """.split()
)
_PLUMBING_KEYS = frozenset(
    """
    digital_data build_id request_id trace_id potential_action main_entity_of_page is_part_of
    same_as best_rating worst_rating in_language speakable ab_tests feature_flags
    is_accessible_for_free token hash placeholder locale
    """.split()
)
_MOSTLY_PLUMBING = frozenset(
    """
    nav navigation menu menus footer header sidebar routes router filters cookie cookies ga
    experiment experiments flags toggles config configuration settings env runtime intl dictionary
    translation session auth style styles theme layout component chunks imports cache publisher
    """.split()
)
"""Above other keys these mostly hold plumbing, but a café has a menu too."""
_MAIN_LISTS = frozenset(
    "results items hits products listings posts articles jobs events ads edges entries".split()
)
_ASIDES = frozenset(
    """
    related similar recommended recommendations suggestions trending popular recent recently also
    reviews comments variants options images gallery media banners promos promotions links
    categories tags countries currencies languages regions messages strings labels
    """.split()
)
"""Lists that mostly stand beside a page's records, though now and then they are the records."""
_WRAPPERS = frozenset(
    """
    item node nodes edges data attributes fields properties source offers aggregate_rating
    price_specification additional_property main_entity og article product twitter
    citation dc dcterms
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
    *above, last = path.split(".")
    if last.startswith(("$", "__")) or any(key.startswith("@") for key in (*above, last)):
        return last != "@value"
    steps = steps_of(path)
    words = (word for step in steps for word in (step.replace("_", ""), *step.split("_")))
    return not (_PLUMBING_KEYS.isdisjoint(steps) and _PLUMBING.isdisjoint(words))


def is_mostly_plumbing(path: str) -> bool:
    return any(not _MOSTLY_PLUMBING.isdisjoint(step.split("_")) for step in steps_of(path))


def is_a_main_list(path: str) -> bool:
    """Whether the path ends as those to a page's results usually do."""
    words = {word for step in steps_of(path)[-2:] for word in step.split("_")}
    return not (_MAIN_LISTS.isdisjoint(words) or is_aside(path) or is_mostly_plumbing(path))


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
    elif len(telling) > 1 and telling[-2].endswith(telling[-1]):
        yield telling[-2]
    best = "_".join(telling[-2:])
    yield _USUAL_NAMES.get(best, best)
    yield "_".join(steps[-3:])
