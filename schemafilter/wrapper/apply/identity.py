"""Whether a page is of the wrapper's own site: by its surroundings, and by its values.

The tests get dearer from the top of each class to its foot. A sound page meets only the first.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from schemafilter.align.evidence import form_of
from schemafilter.pages.landmarks import marks_of, phrases_of
from schemafilter.pages.nodes import Node, read_class, unnumbered
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.assembly import trimmed
from schemafilter.wrapper.apply.locating import Found, is_like
from schemafilter.wrapper.apply.patterns import REQUIRED
from schemafilter.wrapper.model import Ancestor, Part, WrapperFile

if TYPE_CHECKING:
    from schemafilter.classify.values import ValueClassifier

PROBES = 6
"""How many of the site's longest names are looked for in a page's bytes."""
FEWEST_SIGNS = 2
"""One class name or one phrase in common is chance."""
MOST_JUDGED = 12
"""Records. More would not change the share of their values that pass."""


class Surroundings:
    """The class names, ids and fixed texts that the site's pages have."""

    def __init__(self, data: WrapperFile) -> None:
        locator = data.locator
        steps = [step for path in locator.paths[:1] for step in path]
        usual = list(_usual_parts(data.template))
        self.content = _marks([part for part in usual if part.text or part.children])
        """The marks on the way to the values."""
        self.frame = frozenset(locator.landmarks) | _marks(steps) or _marks(usual)
        self.phrases = frozenset(locator.phrases)
        names = {mark[1:] for mark in self.frame if "#" not in mark[1:] and mark.isascii()}
        words = [one for one in locator.phrases if one.isascii() and one.replace(" ", "").isalpha()]
        longest = sorted(names, key=lambda name: (-len(name), name))
        self._probes = dict.fromkeys((one.encode() for one in (*longest, *words)[:PROBES]), 0)
        """Each with where it stood on the last page. On the next it is mostly close by."""

    def are_in(self, markup: bytes) -> bool:
        """Whether half of the site's most telling names are in a page that is not yet parsed."""
        needed = max(FEWEST_SIGNS, (len(self._probes) + 1) // 2)
        for probe, last in self._probes.items():
            start = last - last // 16
            if (at := markup.find(probe, start)) < 0:
                at = markup.find(probe, 0, start + len(probe))
            self._probes[probe] = max(at, 0)
            if not (needed := needed - (at >= 0)):
                return True
        return False

    def share_on(self, page: Page, enough: float) -> float | None:
        """How much of them a page has, or None if the site has too few to tell it by.

        A new style sheet changes the names, and a new language the phrases, so either will do.
        The phrases are dear to gather, and are passed over if the names reach ``enough``.
        """
        shares = [_share(self.frame, marks_of(page))]
        if (shares[0] or 0) < enough:
            shares.append(_share(self.phrases, phrases_of(page)))
        return max((share for share in shares if share is not None), default=None)

    def content_share_on(self, nodes: Sequence[Node]) -> float | None:
        """The same for the names inside the records."""
        if len(self.content) < FEWEST_SIGNS:
            return None
        inside = [element for top in nodes if not top.is_text for element in top.element.iter()]
        names = {element.get("class") for element in inside}
        marks = {f".{role}" for name in names for role in read_class(name)[1]}
        ids = {f"#{unnumbered(name)}" for element in inside if (name := element.get("id"))}
        return _share(self.content, marks | ids)


class Values:
    """What each field's values looked like when the wrapper was learned."""

    def __init__(self, data: WrapperFile) -> None:
        self._data = data
        self._forms = {part.text: part.form for part in data.template.walk() if part.text}
        self._fields = {one.slot: one for top in data.fields for one in top.walk()}

    def have_their_forms(self, found: Sequence[Found]) -> float:
        """The share of texts that are about as long, and have about as many digits, as usual."""
        hits = [hit for one in found for hit in one.match.hits if not hit.attribute and hit.value]
        alike = [is_like(form_of(hit.value), self._forms.get(hit.slot, "")) for hit in hits]
        return sum(alike) / len(alike) if alike else 1.0

    def pass_their_classifiers(self, found: Sequence[Found]) -> float:
        """The share of texts that their classifiers accept. A label vouches for its value."""
        passed = total = 0.0
        for one in found[:MOST_JUDGED]:
            for slot, text in {hit.slot: hit.value for hit in one.match.hits if hit.value}.items():
                if slot in self._classifiers:
                    field, weight = self._fields[slot], self._data.locator.weights.get(slot, 0.0)
                    is_labelled = bool(field.label) and self._data.records == "page"
                    value = trimmed(text, field.prefix, field.suffix)
                    passed += weight * (is_labelled or self.accepts(slot, value))
                    total += weight
        return passed / total if total else self.have_their_forms(found[:MOST_JUDGED])

    def accepts(self, slot: str, text: str) -> bool:
        """Whether a text could be a value of the field that reads this slot."""
        classifiers = self._classifiers.get(slot)
        return not classifiers or any(one.judge(text).accepted for one in classifiers)

    @property
    def _classifiers(self) -> dict[str, list[ValueClassifier]]:
        # A wrapper reads its own pages before it has any, so that answer must not be kept.
        return self._loaded if self._data.expects else {}

    @cached_property
    def _loaded(self) -> dict[str, list[ValueClassifier]]:
        """By slot. Their features are plugins, which are loaded only for a page in doubt."""
        saved = (self._data.expects or {}).get("classifiers", {})
        if not saved:
            return {}
        from schemafilter.classify.values import ValueClassifier
        from schemafilter.plugin.registry import load_plugins

        features = load_plugins().features
        paths = {top.name: top for top in self._data.fields} | {
            f"{top.name}[].{one.name}": one for top in self._data.fields for one in top.fields
        }
        return {
            field.slot: [
                # Applying must work on a machine that lacks a plugin which learning had.
                ValueClassifier.from_json(
                    {
                        **one,
                        "features": {k: v for k, v in one["features"].items() if k in features},
                    },
                    features.values(),
                )
                for one in saved[path]
            ]
            for path, field in paths.items()
            if field.kind == "text" and saved.get(path)
        }


def _usual_parts(part: Part) -> list[Part]:
    inner = (
        one for child in part.children if child.share >= REQUIRED for one in _usual_parts(child)
    )
    return [part, *inner]


def _marks(parts: Sequence[Part | Ancestor]) -> frozenset[str]:
    ids = {f"#{unnumbered(one.id)}" for one in parts if one.id}
    return frozenset(ids.union(f".{role}" for one in parts for role in one.classes))


def _share(expected: frozenset[str], seen: Collection[str]) -> float | None:
    if len(expected) < FEWEST_SIGNS:
        return None
    return len(expected.intersection(seen)) / len(expected)
