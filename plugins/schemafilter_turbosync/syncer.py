"""The pass: from the sources' trees, through the turbo loop and the matcher, to their steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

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
)
from schemafilter_turbosync.columns import label_to_strip, name_columns, unused
from schemafilter_turbosync.layout import MOST_WORDS, GivenField, Layout, Table
from schemafilter_turbosync.models import learner_for
from schemafilter_turbosync.paper import decode_records
from schemafilter_turbosync.rounds import ROUNDS, Turbo
from schemafilter_turbosync.steps import Recipe

SEARCHES = {"columns": Turbo.decode, "records": decode_records}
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
    tables = [_table(source, trusted=False) for source in sources]
    tables += [_table(source, trusted=True) for source in context.references]
    layout = Layout(tables, rules, [one for one in context.registry.kinds.values() if one.weight])
    if not layout.words:
        return []
    turbo = Turbo(layout, learner_for(context, layout.corpus), rules)
    turbo.run(ROUNDS if options.get("rounds") is None else options["rounds"], SEARCHES[search])
    recipes = [Recipe(source, layout, at) for at, source in enumerate(sources)]
    for recipe, decoding in zip(recipes, turbo.decodings, strict=False):
        for move in decoding.moves:
            recipe.follow(move)
    places = {one.measured(context.registry): at for one, at in turbo.described().items()}
    groups = context.registry.matchers[options.get("matcher") or "turbo"].match(list(places))
    parts = {field for field, place in places.items() if turbo.is_recut(*place)}
    columns = name_columns(list(places), groups, rules, parts)
    matches = _fill_columns(turbo, recipes, columns, places)
    return [change for recipe in recipes for change in recipe.changes] + matches


def _fill_columns(
    turbo: Turbo,
    recipes: Sequence[Recipe],
    columns: dict[str, list[SourceField]],
    places: dict[SourceField, tuple[int, int]],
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
    _keep_empty_fields(recipes, held, set(places.values()))
    chosen = {
        column: {source: recipes[source].join(names) for source, names in sorted(some.items())}
        for column, some in held.items()
    }
    for source, recipe in enumerate(recipes):
        recipe.finish({column: some.get(source) for column, some in chosen.items()})
    return [_match(column, some, recipes) for column, some in chosen.items() if some]


def _keep_empty_fields(
    recipes: Sequence[Recipe], held: dict[str, dict[int, list[str]]], filled: set[tuple[int, int]]
) -> None:
    """A field without values can be matched only by its name. Later pages may fill it."""
    for source, recipe in enumerate(recipes):
        for at, name in enumerate(recipe.names):
            if (source, at) not in filled:
                column = unused(name, held) if source in held.get(name, ()) else name
                held.setdefault(column, {})[source] = [name]


def _match(column: str, fields: dict[int, str], recipes: Sequence[Recipe]) -> Change:
    members = [
        {"source": recipes[at].source.name, "field": name, "example": recipes[at].example(name)}
        for at, name in fields.items()
    ]
    ids = tuple(recipes[at].id_of(name) for at, name in fields.items())
    reason = f"{column}: from {len(fields)} of {len(recipes)} sources"
    return Change("match", ids, ids, reason, {"column": column, "members": members})


def _table(source: Source, *, trusted: bool) -> Table:
    return Table(source.name, [_field(source, child) for child in source.root.children], trusted)


def _field(source: Source, child: SchemaType) -> GivenField:
    by_record: dict[Instance | None, list[str]] = defaultdict(list)
    for instance in child.instances:
        by_record[instance.parent].append(instance.text)
    texts = [", ".join(by_record[record]) for record in source.root.instances]
    values = child.values or [""]
    is_prose = fmean(value.count(" ") >= MOST_WORDS for value in values) > PROSE
    is_address = all(value.startswith(_ADDRESSES) and " " not in value for value in values)
    name = child.id if child.name is None else child.name
    can_change = child.kind is Kind.BASIC and not is_prose and not is_address
    return GivenField(name, texts, source.labels.get(name, ""), can_change)
