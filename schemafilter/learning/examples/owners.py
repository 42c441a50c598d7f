"""Which of several sites each example is about. It steers that site and no other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from schemafilter.classify.model import Model
from schemafilter.learning.candidates import Candidates
from schemafilter.learning.deciding import decide
from schemafilter.learning.examples.agreement import pair_rows
from schemafilter.learning.options import Choices
from schemafilter.pages.page import Page
from schemafilter.plugin.registry import Registry
from schemafilter.schema.types import Instance
from schemafilter.tables.examples import Examples


def share_out(
    choices: Choices, sites: Mapping[str, Sequence[Page]], registry: Registry
) -> dict[str, Examples]:
    """Give each row to the site that shows most of it, and of several to the likeliest."""
    known, model = choices.known, Model.load(choices.model)

    def only(numbers: Sequence[int]) -> Examples:
        rows, places = ([items[at] for at in numbers] for items in (known.rows, known.places))
        return Examples(known.columns * bool(numbers), rows, places, is_whole=False)  # type: ignore[arg-type]

    def shown(site: str, number: int) -> float:
        if known.rows[number].get("_page") in [found.name for found in sites[site]]:
            return 2.0
        pages = [Instance(page, [page.body]) for page in sites[site]]
        return sum(
            share for _, share in pair_rows([known.rows[number]], pages, respell=True).values()
        )

    def likelihood(site: str, number: int) -> float:
        own = replace(choices, fields=choices.columns, examples=only([number]))
        chosen = decide(Candidates(sites[site], own, registry), model).chosen
        return sum(column.support or 0.0 for column in chosen.columns)

    owned: dict[str, list[int]] = {site: [] for site in sites}
    for number in range(len(known.rows)):
        shares = {site: shown(site, number) for site in sites}
        best = [site for site, share in shares.items() if share == max(shares.values())]
        if len(best) > 1:
            best.sort(key=lambda site: -likelihood(site, number))
        owned[best[0]].append(number)
    return {site: only(numbers) for site, numbers in owned.items()}
