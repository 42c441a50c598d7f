"""Decides which sibling on the page is which part of the template."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from schemafilter.wrapper.patterns import SURE, Pattern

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
