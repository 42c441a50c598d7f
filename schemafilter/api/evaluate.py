"""``evaluate``: how well a model reads some sites with examples."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from schemafilter.api.extract import extract
from schemafilter.classify.model import Model
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.training.evaluation import Evaluation, score_site
from schemafilter.training.sites import find_sites

log = logging.getLogger("schemafilter")


def evaluate(
    sites: StrPath | Iterable[StrPath],
    *,
    model: StrPath | None = None,
    registry: Registry | None = None,
) -> Evaluation:
    """Extract each site with no options, and return the F1 of the cells under the examples' names.

    A site from which nothing can be learned scores 0.
    """
    options = {"model": Model.load(model), "registry": registry or load_plugins(), "visual": "off"}
    by_site = {}
    for site in find_sites([sites] if isinstance(sites, str | os.PathLike) else sites):
        try:
            with _unheard():
                records = list(extract(site.folder, jobs=1, **options))  # type: ignore[arg-type]
        except InputError as error:
            log.warning("%s", error)
            records = []
        by_site[os.fspath(site.folder)] = score_site(site, records)
    return Evaluation(by_site)


@contextmanager
def _unheard() -> Iterator[None]:
    """The score says how each site went, better than its run's messages would."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)
