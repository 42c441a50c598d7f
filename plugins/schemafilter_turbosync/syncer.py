"""The pass: from the sources' trees, through the turbo loop and the matcher, to their steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from schemafilter import (
    Change,
    Context,
    InputError,
    Instance,
    Kind,
    Rule,
    SchemaType,
    Source,
    SourceField,
    ValueKind,
)
from schemafilter_turbosync.columns import confidences, label_to_strip, name_columns, unused
from schemafilter_turbosync.known import KnownFields
from schemafilter_turbosync.layout import MOST_WORDS, GivenField, Layout, Table
from schemafilter_turbosync.models import learner_for
from schemafilter_turbosync.paper import decode_records
from schemafilter_turbosync.rounds import ROUNDS, Turbo
from schemafilter_turbosync.steps import Recipe
from schemafilter_turbosync.strings import Segmented, apply_to, segmentations

SEARCHES = {"columns": Turbo.decode, "records": decode_records}
REFERENCE_RECORDS = 100
"""Enough to decide on whole columns."""
PROSE = 0.1
"""A field is prose if this share of its values is too long to be looked at whole."""
_ADDRESSES = ("http://", "https://", "data:", "/", "./", "../", "#", "mailto:", "javascript:")


def sync_sources(context: Context) -> list[Change]:
    rules: Sequence[Rule] = context.rules or ()
    options, sources = context.options, context.sources
    if len(sources) + len(context.references) + len(rules) < 2:
        return []
    search = options.get("search") or "columns"
    if search not in SEARCHES:
        raise InputError(f"there is no search {search!r}. Known: {', '.join(SEARCHES)}")
    turbo = _run(context, search)
    if turbo is None:
        return []
    found = []
    if search == "columns" and options.get("rounds") != 0:
        known = KnownFields(turbo, context.references, _kinds(context))
        found = list(segmentations(turbo, known, options.get("seen_whole", ())))
    changes = [apply_to(sources[cut.source], cut) for cut in found]
    if found:
        turbo = _run(context, search, found) or turbo
    recipes = [Recipe(source, turbo.layout, at) for at, source in enumerate(sources)]
    for recipe, decoding in zip(recipes, turbo.decodings, strict=False):
        for move in decoding.moves:
            recipe.follow(move)
    places = {field.measured(context.registry): at for field, at in turbo.described().items()}
    groups = context.registry.matchers[options.get("matcher") or "turbo"].match(list(places))
    meant = {(cut.source, name): column for cut in found for name, column in cut.columns.items()}
    placed = {
        field: meant[key] for field, at in places.items() if (key := (at[0], field.name)) in meant
    }
    columns = name_columns(list(places), groups, rules, placed)
    sureness = confidences(list(places), columns, placed, rules)
    matches = _fill_columns(turbo, recipes, columns, places, meant, sureness)
    return changes + [change for recipe in recipes for change in recipe.changes] + matches


def _run(context: Context, search: str, segmented: Sequence[Segmented] = ()) -> Turbo | None:
    """Decide the boundaries of whole columns, apart from those that were cut by record."""
    rules, rounds = context.rules or (), context.options.get("rounds")
    tables = [
        _table(source, [name for cut in segmented if cut.source == at for name in cut.step.into])
        for at, source in enumerate(context.sources)
    ]
    tables += map(_reference_table, context.references)
    layout = Layout(tables, rules, _kinds(context))
    if not layout.words:
        return None
    turbo = Turbo(layout, learner_for(context, layout.corpus), rules)
    turbo.run(ROUNDS if rounds is None else rounds, SEARCHES[search])
    return turbo


def _kinds(context: Context) -> list[ValueKind]:
    """The built-in kinds have no weight, and the data types already stand for them."""
    return [kind for kind in context.registry.kinds.values() if kind.weight]


def _fill_columns(
    turbo: Turbo,
    recipes: Sequence[Recipe],
    columns: dict[str, list[SourceField]],
    places: dict[SourceField, tuple[int, int]],
    meant: Mapping[tuple[int, str], str],
    sureness: Mapping[SourceField, Mapping[str, Any]],
) -> list[Change]:
    layout = turbo.layout
    rules = {rule.name: rule for rule in turbo.rules}
    # A new site that joins a table gets all of its columns, so that the rows can be appended.
    lent = next((table.fields for table in layout.tables if table.trusted), ())
    held: dict[str, dict[int, list[str]]] = {field.name: {} for field in lent}
    for column, fields in columns.items():
        for field in (field for field in fields if not field.trusted):
            source, at = places[field]
            piece, name = turbo.decodings[source].pieces[at], recipes[source].names[at]
            if layout.tables[source].fields[piece.first].can_change:
                peers = [peer for peer in fields if peer is not field]
                texts, rule = layout.texts(piece.spans), rules.get(column)
                recipes[source].strip(name, label_to_strip(layout.label(piece), texts, peers, rule))
            held.setdefault(column, {}).setdefault(source, []).append(name)
    _keep_empty_fields(recipes, held, set(places.values()), meant)
    facts = {
        (source, recipes[source].names[at]): sureness[field]
        for field, (source, at) in places.items()
        if field in sureness
    }
    chosen = {
        column: {source: recipes[source].join(names) for source, names in sorted(some.items())}
        for column, some in held.items()
    }
    for source, recipe in enumerate(recipes):
        recipe.finish({column: some.get(source) for column, some in chosen.items()})
    return [_match(column, some, recipes, facts) for column, some in chosen.items() if some]


def _keep_empty_fields(
    recipes: Sequence[Recipe],
    held: dict[str, dict[int, list[str]]],
    filled: set[tuple[int, int]],
    meant: Mapping[tuple[int, str], str],
) -> None:
    """A field without values can be matched only by its name. Later pages may fill it."""
    for source, recipe in enumerate(recipes):
        for at, name in enumerate(recipe.names):
            if (source, at) not in filled:
                column = meant.get((source, name), name)
                column = unused(name, held) if source in held.get(column, ()) else column
                held.setdefault(column, {})[source] = [name]


def _match(
    column: str,
    fields: dict[int, str],
    recipes: Sequence[Recipe],
    facts: Mapping[tuple[int, str], Mapping[str, Any]],
) -> Change:
    members = [
        {
            "source": recipes[at].source.name,
            "field": name,
            "example": recipes[at].example(name),
            **facts.get((at, name), {}),
        }
        for at, name in fields.items()
    ]
    ids = tuple(recipes[at].id_of(name) for at, name in fields.items())
    reason = f"{column}: from {len(fields)} of {len(recipes)} sources"
    return Change("match", ids, ids, reason, {"column": column, "members": members})


def _table(source: Source, settled: Collection[str] = ()) -> Table:
    fields = [_field(source, child) for child in source.root.children]
    return Table(
        source.name,
        [
            replace(field, can_change=False, is_cut=True) if field.name in settled else field
            for field in fields
        ],
    )


def _reference_table(source: Source) -> Table:
    """Some records, spread evenly, and with one for every field."""
    fields, size = _table(source).fields, len(source.root.instances)
    count = min(size, REFERENCE_RECORDS)
    chosen = {number * size // count for number in range(count)}
    for field in fields:
        if not any(field.texts[at] for at in chosen):
            chosen.update([at for at, text in enumerate(field.texts) if text][:1])
    some = [replace(field, texts=[field.texts[at] for at in sorted(chosen)]) for field in fields]
    return Table(source.name, some, trusted=True)


def _field(source: Source, child: SchemaType) -> GivenField:
    by_record: dict[Instance | None, list[str]] = defaultdict(list)
    for instance in child.instances:
        by_record[instance.parent].append(instance.text)
    texts = [", ".join(by_record[record]) for record in source.root.instances]
    values = child.values or [""]
    is_prose = fmean(value.count(" ") >= MOST_WORDS for value in values) > PROSE
    is_address = all(value.startswith(_ADDRESSES) and " " not in value for value in values)
    name = child.id if child.name is None else child.name
    is_text = child.kind is Kind.BASIC and not is_address
    return GivenField(name, texts, source.labels.get(name, ""), is_text and not is_prose, is_text)
