"""What the hooks return: frozen records that name a part and hold its function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from schemafilter.plugin.sync_parts import FieldModel, Matcher
from schemafilter.tables.formats import OutputFormat

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

    from schemafilter.schema.source import Change
    from schemafilter.schema.types import Instance, SchemaType

__all__ = ["Check", "Extractor", "Feature", "FieldModel", "Lift", "Matcher", "OutputFormat", "Pass"]

PRESUMED = 0.9
"""Log-odds for what holds unless a plugin objects. A feature with a weight of 1 overturns it."""


@dataclass(frozen=True)
class Extractor:
    """Finds the inner structure that some samples share.

    ``induce`` returns the child types of the samples' type; each of their instances has a sample
    as its ``parent``. With the scope "page" the samples are page bodies, or the instances of any
    type. With "record" they are the records that the framework has found.
    """

    name: str
    induce: Callable[[Sequence[Instance]], list[SchemaType]]
    scope: Literal["page", "record"] = "page"
    is_default: bool = False
    """It runs when the user names none, and finds the records for one of the scope "record"."""


@dataclass(frozen=True)
class Feature:
    """A number that describes something. ``of`` says what, and so what ``measure`` gets.

    A "value" is a ``str`` and a "subtree" an ``Instance``; these features tell types apart. The
    others take part in a decision: which "region" (a ``Region``) holds the records, whether a
    "record" (an ``Instance``) or a "field" (a ``Leaf``) is kept, which field is the "title" (a
    ``Leaf``), and which "name" (a ``str``) a field gets.

    ``measure`` returns None where the feature does not apply, such as a width without a browser.
    """

    name: str
    measure: Callable[[Any], float | None]
    of: Literal["value", "subtree", "region", "record", "field", "title", "name"] = "value"
    spread: float = 0.15
    """The usual standard deviation within one type; a type's own is shrunk toward it."""
    weight: float = 1.0
    """In a decision, the log-odds that each unit adds to a candidate. There it may be negative."""
    plugin: str = ""
    """The framework fills it in, so that a saved classifier can say which plugin it needs."""
    is_quiet: bool = False
    """It never prints. That spares it the guard on standard output, which is slow beside it."""


def declared(features: Iterable[Feature], subject: object) -> float:
    """Return the log-odds that features add to a candidate by their own weights, with no refit."""
    return sum(f.weight * (f.measure(subject) or 0.0) for f in features if f.weight)


@dataclass(frozen=True)
class Pass:
    """Changes the trees of the ``Context`` that ``run`` gets in place, and returns what it changed.

    With the scope "source" it is called once per source, with only that one in the context. With
    "all" it is called once, after the records are chosen, with every source's table of records.
    """

    name: str
    run: Callable[[Any], Iterable[Change]]
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    scope: Literal["source", "all"] = "source"
    proposes: bool = False
    """Its sets are only candidates for the records, beside the earlier ones and the markup's.
    Once a pass without this has changed the tree, only the tree's own sets are."""


@dataclass(frozen=True)
class Check:
    """A rule of your own for ``check``.

    ``run`` gets the records of a run, or a random thousand of a longer one, and returns a
    ``Finding`` for each fault.
    """

    name: str
    run: Callable[[Sequence[Mapping[str, Any]]], Iterable[Any]]


@dataclass(frozen=True)
class Lift:
    """Rewrites a copy of a page, in the same way when learning and when applying.

    ``run`` gets the ``body`` element of lxml and the lift's arguments. It changes the tree, and
    yields the elements where it did. A wrapper keeps the lift if one of them is near its fields.
    """

    name: str
    run: Callable[..., Iterable[Element]]
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    find: Callable[[Sequence[Element]], Sequence[str] | None] | None = None
    """Learns the arguments, which are words, from the pages' bodies. None skips the lift."""
    scope: Literal["any", "page", "list"] = "any"
    """With "page" or "list" it runs once the records are known to be that, and may only set
    attributes. Then ``find`` gets the records' elements."""
    signs: tuple[str, ...] = ()
    """Tags that would change a figure's meaning. It runs on any later page that has one."""
