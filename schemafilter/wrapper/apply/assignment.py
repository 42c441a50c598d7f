"""Decides which sibling on the page is which part of the template."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from schemafilter.wrapper.apply.patterns import SURE, Pattern

NEAR_BEST = 1.0
"""A sibling may only stand for parts that score within this of its best one."""
ADVANCE = 0.05
"""The small reward for moving on to the next part rather than repeating one."""

_Path = tuple[int, int, "_Path"] | None


def assign(children: Sequence[Pattern], scores: Sequence[Mapping[int, float]]) -> list[int | None]:
    """Return each sibling's part: in the template's order where possible, otherwise where sure."""
    options = [_near_best(one) for one in scores]
    chosen = _in_order(children, options)
    used = set(chosen)
    for at, found in enumerate(options):
        if chosen[at] is not None:
            continue
        free = [
            child
            for child, score in found.items()
            if score >= SURE and (child not in used or children[child].part.repeats)
        ]
        if free and (len(found) == 1 or max(found.values()) > 2 * SURE):
            chosen[at] = max(free, key=found.__getitem__)
            used.add(chosen[at])
    return chosen


def is_settled(
    children: Sequence[Pattern], scores: Sequence[Mapping[int, float]], slack: float
) -> bool:
    """Whether each sibling gets its best part, even if any score rises by up to ``slack``."""
    ranked = [sorted(found, key=found.__getitem__, reverse=True) for found in scores]
    best = [ranks[0] for ranks in ranked if ranks]
    for last, child in pairwise(best):
        if last >= child and not (children[last].part.repeats and children[child].part.repeats):
            return False
    if any(last >= child for last, child in pairwise(best)):
        slack += 3 * ADVANCE  # What another part could gain on the way to it and from it.
    return all(
        found[ranks[0]] - found[ranks[1]] > slack + 1e-6
        for found, ranks in zip(scores, ranked, strict=True)
        if len(ranks) > 1
    )


def _near_best(scores: Mapping[int, float]) -> Mapping[int, float]:
    if len(scores) < 2:
        return scores
    least = max(scores.values()) - NEAR_BEST
    return {child: score for child, score in scores.items() if score > least}


def _in_order(
    children: Sequence[Pattern], options: Sequence[Mapping[int, float]]
) -> list[int | None]:
    """Viterbi over the siblings; the state is the last part taken. Only lists may step back."""
    states: dict[int, tuple[float, _Path]] = {-1: (0.0, None)}
    for at, found in enumerate(options):
        reached = {}
        for child, score in found.items():
            repeats = children[child].part.repeats
            best, path = -1.0, None
            for last, (total, before) in states.items():
                if last < child:
                    total += ADVANCE
                elif not (repeats and children[last].part.repeats):
                    continue
                elif last > child:
                    total -= ADVANCE / 2
                if total > best:
                    best, path = total, before
            if best + score > states.get(child, (0.0,))[0] + 1e-9:
                reached[child] = best + score, (at, child, path)
        states.update(reached)
    chosen: list[int | None] = [None] * len(options)
    path = max(states.values(), key=lambda state: state[0])[1]
    while path is not None:
        chosen[path[0]], path = path[1], path[2]
    return chosen
