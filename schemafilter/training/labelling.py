"""Measures a site's candidates as learning does, and labels each by the site's examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from schemafilter.classify.model import Model
from schemafilter.classify.values import spaced_sample
from schemafilter.classify.words import Floats, words_in
from schemafilter.learning.candidates import Candidates
from schemafilter.learning.columns.features import LeafTable, measure_leaves
from schemafilter.learning.deciding import decide
from schemafilter.learning.examples.agreement import (
    NEARLY,
    Cell,
    Row,
    agreement_in,
    letters,
    pair_rows,
)
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.leaves.leaf import Leaf
from schemafilter.learning.options import Choices
from schemafilter.learning.page_index import index_of
from schemafilter.learning.records.features import SetTable, measure_sets
from schemafilter.learning.records.regions import Region
from schemafilter.learning.sampling import gather
from schemafilter.plugin.registry import Registry
from schemafilter.schema.types import Instance
from schemafilter.training.sites import Site

FOUND = 0.5
"""A candidate with a lower F1 is not the examples' set or column."""


@dataclass
class Labelled:
    """One site's tables of features, with how right each candidate is. It holds no page."""

    site: Site
    is_list: bool
    sets: SetTable | None = None
    set_f1: Floats | None = None
    leaves: LeafTable | None = None
    column_f1: dict[str, Floats] = field(default_factory=dict)
    """By name, each leaf's F1, in which a value counts less for each needless word."""
    column_precision: dict[str, Floats] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    """The names that the examples say the pages lack."""
    class_words: frozenset[str] = frozenset()


def is_a_list(site: Site, model: Model, registry: Registry) -> bool:
    """One row of a page may be all of it or one of a list's. Then the row steers the model."""
    if _has_several_rows(site):
        return True
    rows = [{name: cell for name, cell in row.items() if cell} for row in site.rows]
    pages = gather(site.folder, None, None, registry)[0]
    candidates = Candidates(pages, Choices(visual="off", examples=rows), registry)
    return decide(candidates, model).chosen.ranked is not None


def _has_several_rows(site: Site) -> bool:
    """Rows that do not name their pages are taken to be spread over them all."""
    named = {str(row.get("_page")) for row in site.rows} if "_page" in site.rows[0] else None
    return len(site.rows) > len(named or list(site.folder.glob("*.htm*")))


def label_site(site: Site, registry: Registry, is_list: bool | None = None) -> Labelled:
    """Without ``is_list``, the pages have a list if one of them has several rows."""
    pages = gather(site.folder, None, None, registry)[0]
    candidates = Candidates(pages, Choices(visual=site.visual), registry)
    regions, rows = candidates.regions(), site.rows
    if is_list is None:
        is_list = _has_several_rows(site)
    roles = {role for _, names in index_of(candidates.pages[0]).looks for role in names}
    labelled = Labelled(site, is_list)
    labelled.class_words = frozenset(word for role in roles for word in words_in(role))
    best: Region | None = None
    if regions:
        labelled.sets = measure_sets(regions, registry.features_of("region"))
        scores = [set_f1(rows, region.records) * is_list for region in regions]
        labelled.set_f1 = np.array(scores, np.float32)
        best = regions[int(np.argmax(scores))] if max(scores) else None
    if is_list and best is None:
        return labelled
    records = best.records if best else candidates.root.instances
    paired = {
        record: rows[at]
        for at, (record, _) in pair_rows(rows, records, respell=not is_list).items()
    }
    if len(records) == len(rows) == 1:
        paired = {records[0]: rows[0]}
    is_sparse = 2 * len(paired) < len(records)
    _label_leaves(
        labelled, candidates.leaves_of(best, paired if is_sparse else ()), paired, registry
    )
    return labelled


def set_f1(rows: Sequence[Row], records: Sequence[Instance]) -> float:
    text = letters("".join(record.text for record in records))
    cells = (
        cell
        for row in spaced_sample(rows, 5)
        for name, cell in row.items()
        if cell and name[0] != "_"
    )
    keys = [letters(cell)[:30] for cell in cells if isinstance(cell, str) and "://" not in cell]
    if keys and 5 * sum(key in text for key in keys) < len(keys):
        return 0.0  # That spares most sets the pairing.
    shown = sum(share for _, share in pair_rows(rows, records).values())
    return 2 * shown / (len(rows) + len(records))


def _label_leaves(
    labelled: Labelled, leaves: Leaves, paired: dict[Instance, Row], registry: Registry
) -> None:
    labelled.leaves = measure_leaves(leaves, registry.features_of("field"))
    for name in labelled.site.columns:
        told = {r: paired[r][name] for r in leaves.sample if name in paired.get(r, ())}
        cells = {record: cell for record, cell in told.items() if cell}
        if not cells:
            labelled.absent += [name] * (not any(row.get(name) for row in labelled.site.rows))
            continue
        grades = np.array([_grades(leaf, list(cells.items())) for leaf in leaves.all])
        given = np.array([sum(record in leaf.by_record for record in told) for leaf in leaves.all])
        right = (
            grades
            if any(not isinstance(c, str) for c in cells.values())
            else grades >= NEARLY * 0.9
        )
        labelled.column_f1[name] = (2 * grades.sum(axis=1) / (given + len(cells))).astype(
            np.float32
        )
        labelled.column_precision[name] = (right.sum(axis=1) / np.maximum(given, 1)).astype(
            np.float32
        )


def _grades(leaf: Leaf, cells: Sequence[tuple[Instance, Cell]]) -> list[float]:
    """A leaf that is wrong in a few records spread over the list is not tried in the others."""
    if len(cells) > 4 and not any(agreement_in(c, leaf, r) for r, c in spaced_sample(cells, 4)):
        return [0.0] * len(cells)
    return [agreement_in(cell, leaf, record) for record, cell in cells]
