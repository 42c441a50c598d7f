"""Wraps each part's function, so that a failure is named and an invalid result goes no further."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import MISSING, fields, replace
from functools import partial, update_wrapper
from math import isfinite
from typing import TYPE_CHECKING, Any

from lxml.etree import _Element as Element

from schemafilter.errors import PageError
from schemafilter.pages.sources import PageReader, PageSource
from schemafilter.plugin.blame import NOT_ITS_FAULT, Blame, blamed, call, collect
from schemafilter.plugin.parts import Check, Extractor, Feature, FieldModel, Lift, Matcher, Pass
from schemafilter.plugin.streams import LentStream
from schemafilter.plugin.sync_guards import Learner, match
from schemafilter.schema.source import Change, Source
from schemafilter.values.kinds import Convention, ValueKind
from schemafilter.values.vocabulary import Vocabulary

if TYPE_CHECKING:
    from schemafilter.schema.types import Instance, SchemaType


def declaration_faults(part: Any) -> Iterator[str]:
    """Check the fields of a part that a hook returned."""
    if not isinstance(part.name, str) or part.name.split() != [part.name] or "," in part.name:
        yield "needs a name without blanks or commas"
    for field in fields(part):
        value = getattr(part, field.name)
        annotation = str(field.type)
        if annotation.startswith("Callable") and field.default is MISSING and not callable(value):
            yield f"has {field.name}={value!r:.60}, which is not a function"
        if annotation == "tuple[str, ...]" and not _is_names(value):
            yield f"has {field.name}={value!r:.60}, which is not a tuple of strings"
    choices: dict[str, tuple[str, ...]] = {}
    if isinstance(part, Extractor):
        choices = {"scope": ("page", "record")}
    elif isinstance(part, Pass):
        choices = {"scope": ("source", "all")}
        if part.name == "none":
            yield "cannot be called 'none', which --passes takes to mean no pass"
    elif isinstance(part, Lift):
        choices = {"scope": ("any", "page", "list")}
    elif isinstance(part, Feature):
        choices = {"of": ("value", "subtree", "region", "record", "field", "title", "name")}
        is_distance = part.of in ("value", "subtree")
        if not (_is_finite(part.spread) and _is_finite(part.weight)) or not (
            part.spread > 0 and (part.weight >= 0 or not is_distance)
        ):
            yield "needs a spread above zero and a weight of at least zero"
    elif isinstance(part, ValueKind):
        try:
            if re.compile(f"(?:{part.pattern})").groups:
                yield "has a pattern that captures. Write its groups as (?:...)"
        except re.error as error:
            yield f"has a pattern that is no regular expression ({error})"
    elif isinstance(part, PageReader) and not part.extensions:
        yield "needs at least one extension"
    for name, allowed in choices.items():
        if getattr(part, name) not in allowed:
            yield f"has {name}={getattr(part, name)!r}; use {' or '.join(map(repr, allowed))}"


def guarded(part: Any, blame: Blame) -> Any:
    """Return a copy of the part whose functions are watched."""
    if isinstance(part, Extractor):
        return replace(part, induce=partial(_induce, blame, part.induce))
    if isinstance(part, Feature):
        measure = part.measure if part.is_quiet else partial(call, blame, part.measure)
        return replace(part, measure=partial(_measure, blame, measure), plugin=blame.plugin)
    if isinstance(part, Pass):
        return replace(part, run=partial(_run, blame, part))
    if isinstance(part, Lift):
        find = part.find and partial(_find, blame, part.find)
        run = update_wrapper(partial(collect, blame, part.run, Element), part.run, (), ())
        return replace(part, run=run, find=find)
    if isinstance(part, Matcher):
        return replace(part, match=partial(match, blame, part.match))
    if isinstance(part, FieldModel):
        return replace(part, learner=partial(Learner, blame, part.learner))
    if isinstance(part, ValueKind):
        return replace(
            part,
            convert=part.convert and partial(call, blame, part.convert),
            convention=part.convention and partial(_convention, blame, part.convention),
        )
    if isinstance(part, Vocabulary):
        return part
    if isinstance(part, PageReader):
        return replace(part, read=partial(_read, blame, part.read))
    if isinstance(part, Check):
        return replace(part, run=partial(collect, blame, part.run, object))
    return replace(part, write=partial(_write, blame, part.write))


def _measure(blame: Blame, measure: Callable[[Any], Any], subject: Any) -> float | None:
    # This is called for every value and feature, so it spares itself the step through call().
    try:
        number = measure(subject)
    except NOT_ITS_FAULT:
        raise
    except (Exception, SystemExit) as error:
        raise blame.raised(error) from error
    if number is None:
        return None
    try:
        if isfinite(number):
            return float(number)
    except (TypeError, OverflowError):
        pass
    shown = "too large a number" if isinstance(number, int) else f"{number!r:.60}"
    raise blame.error(f"returned {shown} for {subject!r:.60}, not a finite number or None")


def _find(blame: Blame, find: Callable[..., Any], elements: Sequence[Element]) -> Any:
    words = call(blame, find, list(elements))
    if words is not None and not (_is_names(words) and " ".join(words).split() == list(words)):
        raise blame.error(f"found {words!r:.60}, not a tuple of words or None")
    return words


def _convention(blame: Blame, decide: Callable[..., Any], *column: Any) -> Convention | None:
    with blamed(blame, ValueError):  # A ValueError says why the column stays text.
        found: Convention | None = decide(*column)
    if not isinstance(found, Convention | None):
        raise blame.error(f"returned {found!r:.60}, not a Convention or None")
    return found


def _read(blame: Blame, read: Callable[..., Any], name: str, *others: Any) -> Iterator[PageSource]:
    """The pages come one at a time, since an archive may be larger than memory."""
    end = object()
    try:
        pages = call(blame, lambda: iter(read(name, *others)))
        while (page := call(blame, next, pages, end)) is not end:
            if not isinstance(page, PageSource):
                raise blame.error(f"yielded {page!r:.60}, not a PageSource")
            yield page
    except PageError as error:
        yield PageSource(error.page, problem=error.reason)


def _write(blame: Blame, write: Callable[..., None], records: Any, stream: Any) -> None:
    with blamed(blame, OSError):  # A full disk is reported with the file's name.
        write(records, LentStream(stream))


def _induce(
    blame: Blame, induce: Callable[..., Any], samples: Sequence[Instance]
) -> list[SchemaType]:
    from schemafilter.plugin.tree_faults import induced_faults

    # It gets a list of its own, so that sorting or emptying it leaves the parent type whole.
    children: list[SchemaType] = call(blame, induce, list(samples))
    for fault in induced_faults(samples, children):
        raise blame.error(f"returned an invalid tree: {fault}")
    return children


def _run(blame: Blame, a_pass: Pass, context: Any) -> list[Change]:
    from schemafilter.plugin.tree_faults import Inventory

    induced_again: list[Instance] = []

    def induce(parent: SchemaType) -> None:
        context.induce(parent)
        induced_again.extend(parent.instances)

    before = [Inventory(s.root, values_may_change=a_pass.scope == "all") for s in context.sources]
    references = [_outline(source) for source in context.references]
    tables = [(s, _outline(s), list(s.steps)) for s in context.sources if a_pass.scope == "all"]
    given = replace(context, sources=list(context.sources), induce=induce)
    changes: list[Change] = collect(blame, a_pass.run, Change, given)

    if given.sources != context.sources:
        raise blame.error("added, removed or reordered sources")
    if [_outline(source) for source in context.references] != references:
        raise blame.error("changed a reference")
    for source, inventory in zip(context.sources, before, strict=True):
        for fault in inventory.faults(source.root, induced_again):
            raise blame.error(f"left an invalid tree for {source.name}: {fault}")
    for source, outline, steps in tables:
        for fault in _step_faults(source, outline, steps):
            raise blame.error(fault)
    for change in changes:
        if not (_is_names(change.types) and _is_names(change.into)):
            raise blame.error("returned a change whose types or into is not a tuple of ids")
        try:
            json.dumps([change.action, change.reason, dict(change.evidence)])
        except (TypeError, ValueError) as error:
            raise blame.error(f"returned a change that is not JSON data: {error}") from error
    return changes


def _step_faults(source: Source, outline: list[object], steps: Sequence[object]) -> Iterator[str]:
    """The output is made by the steps; a tree that parts from them would give empty columns."""
    from schemafilter.schema.steps import Step

    for step in source.steps:
        if not isinstance(step, Step):
            yield f"added {step!r:.60} to the steps of {source.name}, which is not a step"
    if source.steps == steps and _outline(source) != outline:
        yield f"changed the fields of {source.name} without adding a step that repeats the change"


def _outline(source: Source) -> list[object]:
    return [(type_.kind, type_.name, list(type_.instances)) for type_ in source.root.walk()]


def _is_names(value: object) -> bool:
    return isinstance(value, tuple | list) and all(isinstance(name, str) for name in value)


def _is_finite(value: object) -> bool:
    return isinstance(value, int | float) and isfinite(value)
