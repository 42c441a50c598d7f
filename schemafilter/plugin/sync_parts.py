"""The parts of sync that a plugin can replace."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from schemafilter.values.kinds import MOST_TESTED, kind_of
from schemafilter.values.vocabulary import look_up, plain_words

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class SourceField:
    """One field of one source, after its splits and merges."""

    source: str
    name: str
    values: Sequence[str]
    """A sample, without labels and without empty values."""
    label: str = ""
    """What the source prints beside the values, such as "Price"."""
    trusted: bool = False
    """It belongs to a reference."""
    model: int | None = None
    """The number of the shared field model that explains it best, if any does."""
    kind: str | None = None
    """The registered kind of value that most of its values are."""
    measures: Mapping[str, float] = field(default_factory=dict)
    """The mean of each registered feature, over its usual spread and scaled by its weight."""
    fill: float = 1.0
    """The share of its source's records that have a value in it."""
    role: str = ""
    """What sets it apart from look-alikes, such as "old price". Two roles never share a column."""
    is_recut: bool = False
    """It was cut from a field, or joined from several, so its name may mean something else."""
    term: str = ""
    """The vocabularies' name for what its own name or its label says, such as "price"."""
    form: str = ""
    """The form of that term, or else of the last known word in its name, such as "date"."""

    def measured(self, registry: Any) -> SourceField:
        """Return a copy with its ``kind``, ``measures``, ``term`` and ``form``."""
        some, measures = self.values[:MOST_TESTED], {}
        for name, feature in registry.features.items():
            found = map(feature.measure, some) if feature.of == "value" else ()
            if numbers := [number for number in found if number is not None]:
                measures[name] = fmean(numbers) * feature.weight**0.5 / feature.spread
        names = [plain_words(text).split() for text in (self.label, self.name)]
        wholes = ["".join(word for word in words if not word.isdigit()) for words in names]
        term, head = (
            next(filter(None, (look_up(word, registry.terms) for word in words)), None)
            for words in (wholes, [*wholes, *names[0][::-1], *names[1][::-1]])
        )
        return replace(
            self,
            kind=kind_of(some, registry.kinds.values()),
            measures=measures,
            term=term.name if term else "",
            form=head.form if head else "",
        )


@dataclass(frozen=True)
class Matcher:
    """Groups fields into columns.

    ``match`` gets the fields of all sources and returns groups of them. A field is in at most one
    group, and one that is in none keeps its own column. A source's fields in a group are joined.
    """

    name: str
    match: Callable[[Sequence[SourceField]], Iterable[Iterable[SourceField]]]


class Spans(NamedTuple):
    """Stretches of words. The ``i``-th is ``words[starts[i]:ends[i]]``, and none is empty."""

    starts: NDArray[np.intp]
    ends: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Corpus:
    """The words of all sampled records, in reading order."""

    words: Sequence[str]
    cells: Spans
    """The values as they were given."""
    label_ends: NDArray[np.intp]
    """For each word, the end of the label that may start there, or else its own position."""


class FieldLearner(Protocol):
    def fit(self, examples: Sequence[Spans], region: range) -> Callable[[Spans], ArrayLike]:
        """Learn one field from example values; with none, model text of no field in particular.

        The result gives the log-probability of each span, and is asked only within ``region``.
        """


@dataclass(frozen=True)
class FieldModel:
    """A way to model what a field's values look like. ``learner`` is called once per run."""

    name: str
    learner: Callable[[Corpus], FieldLearner]
