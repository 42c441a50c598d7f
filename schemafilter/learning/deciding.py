"""Makes the three decisions together: list or page, which set, and which columns.

Asked names and examples are evidence for the first two: the records that have them gain.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, log

from schemafilter.classify.model import Model
from schemafilter.errors import InputError
from schemafilter.learning.candidates import Candidates, add_boxes
from schemafilter.learning.columns.assignment import assign
from schemafilter.learning.columns.names import Names
from schemafilter.learning.columns.rating import Column, Rater
from schemafilter.learning.columns.table import plain_table
from schemafilter.learning.examples.agreement import letters, pair_rows
from schemafilter.learning.examples.steering import Steering
from schemafilter.learning.leaves.gathering import Leaves
from schemafilter.learning.page_index import index_of
from schemafilter.learning.records.ranking import Ranked, Ranking
from schemafilter.pages.nodes import Node

CLOSE = 0.7
"""A list that is likelier than this is hardly ever unseated by boxes."""
NOT_FOUND = 0.08
"""What a name that the records lack counts for, against 1 for one that they surely have."""
NOT_SHOWN = 25.0
"""Log-odds against records that show none of the examples' cells."""
MOST_LISTS = 3
"""So many lists are tried for the asked names."""
UNLIKELY = 0.003
"""No probability counts as less than this, so that enough evidence can overturn any."""


class Option:
    """One way to read the pages: as one of their lists, or each as a record."""

    def __init__(
        self, candidates: Candidates, model: Model, ranked: Ranked | None, prior: float
    ) -> None:
        self.candidates, self.choices, self.model = candidates, candidates.choices, model
        self.ranked = ranked
        self.prior = self.probability = prior
        """That it is right: before the names and the examples, and after them."""
        records = ranked.region.records if ranked else candidates.root.instances
        self.pairs = pair_rows(self.choices.known.rows, records, respell=True)

    @cached_property
    def leaves(self) -> Leaves:
        shown = [record for record, _ in self.pairs.values()]
        return self.candidates.leaves_of(self.ranked.region if self.ranked else None, shown)

    @cached_property
    def rater(self) -> Rater:
        registry = self.candidates.registry
        names = Names(registry.vocabularies.values(), registry.kinds)
        return Rater(
            self.leaves, self.model, registry, names, list(map(names, self.choices.columns))
        )

    @cached_property
    def unsteered(self) -> list[Column]:
        """The table as it would be without the examples' cells."""
        wanted = self.choices.columns
        if not self.leaves.all:
            return [Column(name) for name in wanted]
        if not wanted:
            table = plain_table(self.rater, all_fields=self.choices.all_fields)
            wholes = [leaf for c in table for leaf in c.leaves if self.choices.is_cut_later]
            return [c for c in table if not any(leaf.whole in wholes for leaf in c.leaves)]
        columns = assign(self.rater, list(map(self.rater.names, wanted)))
        if not self.choices.known.is_whole or self.choices.fields:
            return columns
        # A mended spreadsheet keeps the names that a plain run gave, even ones like field_3.
        plain = {column.name: column for column in plain_table(self.rater, all_fields=False)}
        return [plain.get(column.name, column) for column in columns]

    @cached_property
    def steering(self) -> Steering:
        return Steering(self.choices.known, self.leaves, self.unsteered, self.choices.base_url)

    @property
    def is_confirmed(self) -> bool:
        """Whether the table has all the examples' cells as it is."""
        found = {column.name: column for column in self.unsteered}
        told = {name for row in self.choices.known.rows for name in row} - {"_page"}
        return all(name in found and self.steering.confirms(found[name]) for name in told)

    @cached_property
    def columns(self) -> list[Column]:
        """What the examples do not speak of stays as it was, unless they take its leaf."""
        if not self.choices.known.rows or not self.leaves.all:
            return self.unsteered
        columns = {column.name: column for column in self.unsteered}
        steering, rater, given = self.steering, self.rater, {}
        for name in (name for name, told in steering.told.items() if told):
            if name in columns and steering.confirms(columns[name]):
                columns[name] = replace(
                    columns[name], confidence=1.0, support=columns[name].confidence
                )
            elif column := steering.column_for(name, rater := rater.renewed()):
                given[name] = column
        table = []
        for name, column in columns.items():
            takers = (
                new
                for new in given.values()
                if column.leaves and rater.are_one(new.leaves[0], column.leaves[0])
            )
            taker = None if name in given or column.support is not None else next(takers, None)
            if taker and self.choices.columns:
                [column] = assign(
                    rater, [rater.names(name)], [new.leaves[0] for new in given.values()]
                )
            elif taker and taker.name in columns:
                continue
            table.append(taker if taker and not self.choices.columns else given.get(name, column))
        return list(dict.fromkeys([*table, *given.values()]))

    def evidence(self, columns: Sequence[Column]) -> float:
        """The log-likelihood of the asked names and of the examples' names."""
        chances = {
            c.name: (c.confidence if c.support is None else c.support)
            for c in columns
            if c.leaves or c.columns
        }
        names = dict.fromkeys([*self.choices.columns, *self.choices.known.columns])
        return sum(log((NOT_FOUND + chances.get(name, 0.0)) / (NOT_FOUND + 1)) for name in names)

    @property
    def unshown(self) -> float:
        """The share of the examples' cells that its records do not show."""
        rows = self.choices.known.rows
        return 1 - sum(share for _, share in self.pairs.values()) / len(rows) if rows else 0.0


@dataclass(frozen=True)
class Outcome:
    chosen: Option
    ranking: Ranking
    rivals: list[Option]
    """The other options, the likeliest first."""


def decide(candidates: Candidates, model: Model) -> Outcome:
    choices, ranking = candidates.choices, _rank(candidates, model)
    options = _options(candidates, model, ranking, ranking.ranked[:MOST_LISTS])
    if choices.columns:
        options = _weighed(options, lambda option: option.evidence(option.unsteered))
    if choices.known.rows and not options[0].is_confirmed:
        if wanted := _nodes_with(candidates):
            ranking = _rank(candidates, model, wanted)
        options = _showing_the_examples(_options(candidates, model, ranking, ranking.every))
        options = _weighed(options, lambda option: option.evidence(option.columns))
    return Outcome(options[0], ranking, options[1:])


def _rank(candidates: Candidates, model: Model, wanted: Sequence[Node] = ()) -> Ranking:
    choices, pages = candidates.choices, candidates.pages
    regions = [] if choices.records == "page" else candidates.regions(wanted)
    features = candidates.registry.features_of("region")
    ranking = Ranking(regions, model, features)
    is_close = (
        bool(regions) and ranking.ranked[0].probability < CLOSE and ranking.list_probability > 0.5
    )
    can_look = (
        "visible" in model.sets.names
        and choices.visual == "auto"
        and all(p.has_style_sheet and not p.boxes for p in pages)
    )
    if is_close and can_look and add_boxes(pages, "auto"):
        return Ranking(regions, model, features)
    return ranking


def _options(
    candidates: Candidates, model: Model, ranking: Ranking, lists: Sequence[Ranked]
) -> list[Option]:
    """Those that the user's flags leave, the likeliest first."""
    choices, is_list = candidates.choices, ranking.list_probability
    if choices.region is not None:
        if not 1 <= choices.region <= len(ranking.ranked):
            found = "".join(f"\n  --region {other.number}: {other}" for other in ranking.ranked[:9])
            count = len(ranking.ranked)
            raise InputError(f"there is no region {choices.region}: the pages have {count}{found}")
        return [Option(candidates, model, ranking.ranked[choices.region - 1], 1.0)]
    if choices.records == "list" and not lists:
        raise InputError("these pages have no list. If each is one record, use --records page")
    if choices.records == "list" or (lists and candidates.has_only_lists):
        is_list = 1.0
    options = [Option(candidates, model, ranked, is_list * ranked.probability) for ranked in lists]
    page = [Option(candidates, model, None, 1 - is_list)] * (
        is_list < 1 or (choices.records == "auto" and not candidates.has_only_lists)
    )
    return [*options, *page] if is_list >= 0.5 else [*page, *options]


def _weighed(options: Sequence[Option], evidence: Callable[[Option], float]) -> list[Option]:
    """Sort the options by prior and evidence. One that could not win is not looked into."""
    scores: dict[Option, float] = {}
    for option in options:
        prior = log(max(option.prior, UNLIKELY))
        is_hopeless = bool(scores) and prior < max(scores.values())
        scores[option] = prior + (
            min(map(evidence, list(scores)[:1])) if is_hopeless else evidence(option)
        )
    best = max(scores.values())
    total = sum(exp(score - best) for score in scores.values())
    for option, score in scores.items():
        option.probability = exp(score - best) / total
    return sorted(options, key=lambda option: -scores[option])


def _showing_the_examples(options: Sequence[Option]) -> list[Option]:
    """Keep the few likeliest options, given how much of the examples each one's records show."""
    least = min(option.unshown for option in options)
    lists = [option for option in options if option.ranked]
    is_list = sum(option.prior for option in lists)
    for option in options:
        option.prior = max(option.prior, 1e-9) * exp(-NOT_SHOWN * (option.unshown - least))
    # Whichever list shows them best inherits the chance that the pages have a list at all.
    total = sum(option.prior for option in lists)
    shown = max((exp(-NOT_SHOWN * (option.unshown - least)) for option in lists), default=0.0)
    for option in lists:
        option.prior *= min(1.0, is_list) * shown / total
    likeliest = sorted(
        (o for o in options if o.unshown - least < 0.5), key=lambda option: -option.prior
    )
    return likeliest[: MOST_LISTS + 1]


def _nodes_with(candidates: Candidates) -> list[Node]:
    """The texts that are cells of the examples. A set around one is weighed, however small."""
    cells = {letters(str(cell)) for row in candidates.choices.known.rows for cell in row.values()}
    texts = (text for page in candidates.pages for text in index_of(page).texts)
    return [text for text in texts if len(text.text) > 3 and letters(text.text) in cells][
        :MOST_LISTS
    ]
