"""Cuts one text into any number of named parts, in any order, by weights on plain cues.

The text is read as atoms (a word, a number, a sign, or one character of a script without spaces)
and the joints between them. A segment earns the weights of its cues under its field, and a
semi-Markov Viterbi search finds the segments that earn most.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import add, sub
from typing import NamedTuple

from schemafilter.values.tokens import tokens_of

LONGEST = 48
"""Atoms in a segment that the weights tell apart. All longer ones count as this long."""
START, END = "the start", "the end"
NEVER = -1e9

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
"""Thai, Lao, Burmese, Khmer, kana and Han."""
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0971-\u0dff"
_LETTERS = rf"(?:[^\W\d_{_UNSPACED}]|[{_ACCENTS}])+"
_ATOM = rf"[{_UNSPACED}]|{_LETTERS}(?:['’]{_LETTERS})*|\d+(?:\.\d+)*|[$%&¢-¥°₠-₿￥★☆฿]"
"""Compiled on first use, since its ranges would add a twentieth to every start."""
_SEPARATOR = re.compile(r"(?:\s*[,;|•·，；、｜・،؛]|\s+[-–—/]+(?=\s))+\s*")
_CUTS = (_SEPARATOR, re.compile(r"\s+"), re.compile(r"[-–—/\\:：／_~]+|(?=[(\[（「【“«])|$"))
"""Where a joint is cut, best first. What they match belongs to neither side."""


class Atom(NamedTuple):
    start: int
    end: int
    word: str
    shape: str
    """Such as "Aa", "99" or "month". Capitals throughout count as "Aa"."""
    case: str
    joint: str
    """What stands between it and the next atom, or ``END``."""
    label: str
    """The label just before it, if any."""


class Span(NamedTuple):
    """The atoms from ``first`` up to ``stop`` are one value of ``field``."""

    field: str
    first: int
    stop: int


def atoms_in(text: str, labels: Sequence[str] = ()) -> list[Atom]:
    """Return a text's atoms. The ``labels`` are no atoms, but part of the joints.

    >>> [(one.word, one.joint, one.label) for one in atoms_in("Ran,Year: 1985", ["Year:"])]
    [('ran', ',', ''), ('1985', 'the end', 'Year:')]
    """
    named: dict[int, re.Match[str]] = {}
    if labels:
        for label in _any_label(tuple(labels)).finditer(text):
            if value := re.compile(_ATOM).search(text, label.end()):
                named.setdefault(value.start(), label)
                text = text[: label.start()] + "\0" * len(label[0]) + text[label.end() :]
    found, atoms = list(re.compile(_ATOM).finditer(text)), []
    for one, after in zip(found, [*found[1:], None], strict=False):
        joint = END if after is None else text[one.end() : after.start()].partition("\0")[0]
        if (
            after
            and not joint
            and (re.match(f"[{_UNSPACED}]", one[0]) or re.match(f"[{_UNSPACED}]", after[0]))
        ):
            joint = " " if _look(one[0])[1] != _look(after[0])[1] else "no space"
        label_text = named[one.start()][0] if one.start() in named else ""
        atoms.append(Atom(*one.span(), *_look(one[0]), joint, label_text))
    return atoms


def is_separator(joint: str) -> bool:
    """Whether a joint holds a comma, a bar or such."""
    return _SEPARATOR.search(joint) is not None


def own_cues(atom: Atom) -> tuple[str, ...]:
    return f"word {atom.word}", f"shape {atom.shape}", f"case {atom.case}", "any"


def first_cues(atom: Atom) -> tuple[str, ...]:
    return f"first_word {atom.word}", f"first_shape {atom.shape}", f"label {atom.label}"


def last_cues(atom: Atom) -> tuple[str, ...]:
    return f"last_word {atom.word}", f"last_shape {atom.shape}", f"ends_at {atom.joint}"


def inner_cues(atom: Atom, after: Atom) -> tuple[str, ...]:
    link = f"link {atom.shape}{atom.joint}{after.shape}"
    return f"holds {atom.joint}", link, *(["holds_label"] if after.label else [])


def cues_of(atoms: Sequence[Atom]) -> Iterator[str]:
    """Yield the cues of a segment, apart from its place among the others.

    >>> list(cues_of(atoms_in("Leith")))[:5]
    ['length 1', 'first_word leith', 'first_shape Aa', 'label ', 'last_word leith']
    """
    yield f"length {min(len(atoms), LONGEST)}"
    yield from first_cues(atoms[0])
    yield from last_cues(atoms[-1])
    for at, atom in enumerate(atoms):
        yield from own_cues(atom)
        yield from inner_cues(atoms[at - 1], atom) if at else ()


class Segmenter:
    """``weights`` holds each field's weight for each cue. The field ``rest`` may come repeatedly.

    A segment that is just what its field's pattern matches earns the cue ``pattern``.
    """

    def __init__(
        self,
        weights: Mapping[str, Mapping[str, float]],
        rest: str,
        labels: Sequence[str] = (),
        patterns: Mapping[str, str] | None = None,
    ) -> None:
        self.weights, self.rest, self.labels = weights, rest, labels
        self._names = list(weights)
        self._patterns = {name: whole_words(one) for name, one in (patterns or {}).items()}
        self._earned = lru_cache(maxsize=1 << 14)(self._sum)
        self._lengths = [
            [one.get(f"length {size}", 0.0) for size in range(LONGEST, 0, -1)]
            for one in weights.values()
        ]
        self._after = [
            [one.get(f"after {name}", 0.0) for name in weights] for one in weights.values()
        ]

    def cut(self, text: str) -> dict[str, str]:
        """Return the text of each field that is present. Only labels and separators are lost.

        >>> weights = {"year": {"shape year": 3, "any": -2}, "rest": {}}
        >>> Segmenter(weights, "rest").cut("1985,Ran (restored)")
        {'year': '1985', 'rest': 'Ran (restored)'}
        """
        atoms = atoms_in(text, self.labels)
        if not atoms:
            return {self.rest: text}
        parts: dict[str, str] = {}
        start, spans = 0, self.best(text, atoms)[0]
        # One full stop may end a sentence. Between most of the fields, it is the separator.
        stops = sum(atoms[span.stop - 1].joint.endswith(". ") for span in spans)
        is_dotted = stops >= max(2, len(spans) / 2)
        for field, first, stop in spans:
            end = following = len(text)
            if stop < len(atoms):
                end, following = _cut_between(text, atoms[stop - 1], atoms[stop])
            value = text[start:end]
            if (label := atoms[first].label) and field != self.rest:
                value = value.replace(label, "", 1)
            value = _SEPARATOR.sub(_inner_only, value).strip()
            if is_dotted and atoms[stop - 1].case != "A":  # An initial keeps its own.
                value = value.removesuffix(".")
            parts[field] = f"{parts[field]} | {value}" if field in parts else value
            start = following
        return parts

    def matches(self, text: str, atoms: Sequence[Atom]) -> set[Span]:
        """Return the places that the fields' patterns match."""
        found = set()
        for name, pattern in self._patterns.items():
            for match in pattern.finditer(text):
                start, end = match.span()
                inside = [at for at, atom in enumerate(atoms) if start <= atom.start < end]
                if inside:
                    found.add(Span(name, inside[0], inside[-1] + 1))
        return found

    def earnings(self, text: str, atoms: Sequence[Atom], first: int, stop: int) -> dict[str, float]:
        """Return what a segment would earn under each field, if it opened the text."""
        earned = self._sum((*cues_of(atoms[first:stop]), f"after {START}"))
        matched = {one.field for one in self.matches(text, atoms) if one[1:] == (first, stop)}
        return {
            name: one + (name in matched) * self.weights[name].get("pattern", 0.0)
            for name, one in zip(self._names, earned, strict=True)
        }

    def best(self, text: str, atoms: Sequence[Atom]) -> tuple[list[Span], float]:
        """Return the segments that earn most, and what they earn.

        Each path remembers the fields that it has used, and does not use one again.
        """
        names, size, earned = self._names, len(atoms), self._earned
        fields = range(len(names))
        opening, closing = self._edges(atoms)
        matched = {(one.field, one.stop): one.first for one in self.matches(text, atoms)}
        bonus = earned(("pattern",))
        bits = [0 if name == self.rest else 1 << at for at, name in enumerate(names)]
        # By field and atom: the best score of a path that opens a segment there, and that path.
        opened = [[one + opening[at][0]] for at, one in enumerate(earned((f"after {START}",)))]
        paths: list[list[_Path]] = [[_Path(0.0, 0, -1, 0, None)] for _ in fields]
        distant = [(NEVER, 0) for _ in fields]  # The best opening that is too far back to measure.
        ended: list[_Path] = []
        for stop in range(1, size + 1):
            low, ended = max(stop - LONGEST, 0), []
            for at in fields:
                lengths = self._lengths[at]
                scores = list(map(add, opened[at][low:], lengths[low - stop :]))
                top = max(scores)
                first = low + scores.index(top)
                if low:
                    distant[at] = max(distant[at], (opened[at][low - 1] + lengths[0], low - 1))
                    top, first = max((top, first), distant[at])
                if matched and (begin := matched.get((names[at], stop))) is not None:
                    whole = opened[at][begin] + lengths[max(begin - stop, -LONGEST)] + bonus[at]
                    top, first = max((top, first), (whole, begin))
                before = paths[at][first]
                top += closing[at][stop - 1]
                ended.append(_Path(top, before.used | bits[at], at, stop, before))
            for at in fields if stop < size else ():
                bit, after, top, chosen = bits[at], self._after[at], NEVER, ended[0]
                for path, weight in zip(ended, after, strict=True):
                    if path[0] + weight > top and not path[1] & bit:
                        top, chosen = path[0] + weight, path
                opened[at].append(top + opening[at][stop])
                paths[at].append(chosen)
        totals = [path.score + last for path, last in zip(ended, earned(("last",)), strict=True)]
        path, spans = ended[totals.index(max(totals))], []
        while path.before:
            spans.append(Span(names[path.field], path.before.stop, path.stop))
            path = path.before
        return spans[::-1], max(totals)

    def _edges(self, atoms: Sequence[Atom]) -> tuple[list[list[float]], list[list[float]]]:
        """By field: a segment earns ``opening`` at its first atom plus ``closing`` at its last."""
        earned = self._earned
        own = zip(*(earned(own_cues(atom)) for atom in atoms), strict=True)
        firsts = zip(*(earned(first_cues(atom)) for atom in atoms), strict=True)
        lasts = zip(*(earned(last_cues(atom)) for atom in atoms), strict=True)
        inner = zip(earned(()), *map(earned, map(inner_cues, atoms, atoms[1:])), strict=True)
        opening, closing = [], []
        for each, first, last, joints in zip(own, firsts, lasts, inner, strict=True):
            running = list(accumulate(map(add, each, joints)))
            opening.append(list(map(sub, map(add, first, each), running)))
            closing.append(list(map(add, running, last)))
        return opening, closing

    def _sum(self, cues: tuple[str, ...]) -> list[float]:
        return [sum(filter(None, map(one.get, cues)), 0.0) for one in self.weights.values()]


class _Path(NamedTuple):
    score: float
    used: int
    field: int
    stop: int
    before: _Path | None


@lru_cache(maxsize=256)
def whole_words(pattern: str) -> re.Pattern[str]:
    """Compile a pattern so that it neither starts nor ends inside a word or a number."""
    inside = rf"(?<=[^\W\d_{_UNSPACED}])(?=[^\W\d_{_UNSPACED}])|(?<=\d)(?=\d)"
    return re.compile(rf"(?!\s|{inside})(?:{pattern})(?!{inside})", re.IGNORECASE)


@lru_cache(maxsize=64)
def _any_label(labels: tuple[str, ...]) -> re.Pattern[str]:
    return whole_words("|".join(map(re.escape, sorted(labels, key=len, reverse=True))))


@lru_cache(maxsize=1 << 14)
def _look(text: str) -> tuple[str, str, str]:
    """Return an atom's word, its shape, and its shape with its case."""
    if re.match(f"[{_UNSPACED}]", text):
        script = "kana" if "\u3040" <= text <= "\u30ff" else "sign"
        return text, script, script
    shape = "9.9" if text[0].isdigit() and "." in text else tokens_of(text)[0].shape
    case = "AAA" if shape == "Aa" and text.isupper() else shape
    return text.lower(), "Aa" if shape == "AA" else shape, case


def _cut_between(text: str, left: Atom, right: Atom) -> tuple[int, int]:
    """Return where the left value ends and the right one starts."""
    stop = text.rfind(right.label, left.end, right.start) if right.label else right.start
    found = next(filter(None, (cut.search(text, left.end, stop) for cut in _CUTS)))
    return found.span()


def _inner_only(found: re.Match[str]) -> str:
    return found[0] if found.start() and found.end() < len(found.string) else ""
