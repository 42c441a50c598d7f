"""What a baseline knows about each field, and about whole runs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from schemafilter.checks.limits import FieldLimits
from schemafilter.checks.signs import plain
from schemafilter.checks.typed import type_of
from schemafilter.checks.verdict import quoted
from schemafilter.classify.field_profile import HEAD
from schemafilter.classify.values import ValueClassifier, spaced_sample
from schemafilter.values.quoting import shortened

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry
    from schemafilter.values.kinds import ValueKind

EXAMPLES = 3
# Enough values to show a field's range and its form.
SAMPLE = 20
# Several symptoms ask about the same texts, so a field remembers this many of its answers.
REMEMBERED = 2000


@dataclass(frozen=True)
class FieldBaseline:
    examples: tuple[str, ...]
    values: int
    """How many values it was learnt from."""
    distinct: float
    """The share of those that were different."""
    length: tuple[int, int]
    """In characters. Eight values in ten lie between the two."""
    classifiers: tuple[ValueClassifier, ...]
    """One, and another for each accepted change of format."""
    is_list: bool = False
    usual: dict[str, float] = field(default_factory=dict)
    """The share of each symptom in sound runs, where it is not zero."""
    ignore: bool | tuple[str, ...] = False
    """The whole field, or some kinds of finding."""
    _fits: dict[str, float] = field(default_factory=dict, repr=False, compare=False)
    sample: tuple[str, ...] = ()
    """Some of its values. An older file has them only for numbers, prices, dates and addresses."""
    earlier: tuple[tuple[str, ...], ...] = ()
    """The samples from before each accepted change, such as one of currency."""
    lengths: tuple[int, ...] = ()
    """The lengths of some different values, evenly spaced from short to long."""
    commonest: float | None = None
    """The greatest share that one value had in a run."""
    limits: FieldLimits = field(default_factory=FieldLimits)

    @property
    def described(self) -> str:
        """What a finding says that it expected."""
        return f"like {quoted(*self.examples[:1])}"

    @property
    def known(self) -> tuple[str, ...]:
        return self.sample or self.examples

    def fit(self, text: str) -> float:
        """From 0 to 1. From 0.5 up, the text could be one of this field's values."""
        if (score := self._fits.get(text)) is None:
            if len(self._fits) > REMEMBERED:
                self._fits.clear()
            score = max((known.judge(text).score for known in self.classifiers), default=0.0)
            self._fits[text] = score
        return score

    def likeness(self, column: ValueClassifier) -> float:
        """From 0 to 1. From 0.5 up, the column could be this field."""
        return max((known.similarity(column) for known in self.classifiers), default=0.0)

    def ignores(self, kind: str) -> bool:
        return self.ignore if isinstance(self.ignore, bool) else kind in self.ignore


@dataclass(frozen=True)
class Expectations:
    """What a run is compared with."""

    fields: dict[str, FieldBaseline]
    registry: Registry = field(repr=False, compare=False)
    """It supplies the features, the kinds of value, and the plugins' own checks."""
    records: int = 0
    repeated: float = 0.0
    """The usual share of records that are copies of another."""
    runs: tuple[tuple[int, int], ...] = ()
    """The size and the digest of the latest runs."""

    @property
    def kinds(self) -> Mapping[str, ValueKind]:
        return self.registry.kinds


def sample_of(texts: Sequence[str], kinds: Mapping[str, ValueKind]) -> tuple[str, ...]:
    """Different typed values show their range. Of other texts, it also tells that they recur."""
    if type_of(texts, kinds):
        return tuple(spaced_sample(list(dict.fromkeys(texts)), SAMPLE))
    return tuple(text[:HEAD] for text in spaced_sample(texts, SAMPLE))


def examples_of(texts: Iterable[str]) -> tuple[str, ...]:
    """A few different texts, short enough for a message."""
    chosen = spaced_sample(list(dict.fromkeys(texts)), EXAMPLES)
    return tuple(map(shortened, chosen))


def usual_lengths(texts: Sequence[str]) -> tuple[int, int]:
    lengths = sorted(map(len, texts)) or [0]
    return lengths[len(lengths) // 10], lengths[-1 - len(lengths) // 10]


def pair_names(seen: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """The known name for each seen one: the same, or else the same but for case and punctuation."""
    seen, known = list(seen), list(known)
    pairs = {name: name for name in seen}
    unclaimed = {plain(name): name for name in known if name not in pairs}
    for name in seen:
        if name not in known and plain(name):
            pairs[name] = unclaimed.pop(plain(name), name)
    return pairs
