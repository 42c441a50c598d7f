"""``train``: sites with examples in, a model out."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable

from schemafilter.classify.model import Model
from schemafilter.doubts import doubt
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.learning.columns.names import Names
from schemafilter.learning.site import collector_paused
from schemafilter.outputs import Output, guard_outputs
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.training.labelling import FOUND, Labelled, is_a_list, label_site
from schemafilter.training.sites import Site, find_sites

log = logging.getLogger("schemafilter")


def train(
    sites: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    model: StrPath | None = None,
    from_scratch: bool = False,
    registry: Registry | None = None,
) -> None:
    """Teach the shipped model, or another ``model``, the sites' examples, and write the result.

    A site is a folder of pages with an ``expected.jsonl``. ``from_scratch`` fits every part anew,
    which takes hundreds of sites to do well.
    """
    from schemafilter.training.fitting import Fit, teach

    registry, base = registry or load_plugins(), Model.load(model)
    guard_outputs(Output(output, "model"))
    found = find_sites([sites] if isinstance(sites, str | os.PathLike) else sites)
    labelled = [_labelled(site, base, registry) for site in found]
    if not any(f1.max() >= FOUND for site in labelled for f1 in site.column_f1.values()):
        raise InputError("no example is on its site's pages, so there is nothing to learn")
    names = Names(registry.vocabularies.values(), registry.kinds)
    (Fit(labelled, names).model() if from_scratch else teach(base, labelled, names)).save(output)
    log.info("Wrote %s, fitted on %d sites", output, len(labelled))


@collector_paused()
def _labelled(site: Site, base: Model, registry: Registry) -> Labelled:
    labelled = label_site(site, registry, is_a_list(site, base, registry))
    known = (
        *labelled.absent,
        *(name for name, f1 in labelled.column_f1.items() if f1.max() >= FOUND),
    )
    if lost := [name for name in site.columns if name not in known]:
        doubt(
            f"of {site.folder}: no leaf has the examples' {', '.join(lost)}"
            ", so it teaches nothing of that"
        )
    return labelled
