"""When a symptom is a fault. Every test of the check is this one, with its own three numbers.

A symptom is something that a share of the values have, such as being empty or holding a tag. It is
a fault when its share has risen a long way, and by more than chance explains. Rows of one run are
alike (one date, one brand, one kind of page), so chance is not binomial: each run's own rate is
drawn from a beta distribution about the usual one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, lgamma, sqrt

# A run has some hundred tests, of which few can stray. This keeps a false alarm to 1 run in 100.
SIGNIFICANCE = 0.002
# Beyond this many values, sampling adds nothing to the spread between runs.
MOST_TRIALS = 400
# A baseline smaller than this, as from a few detail pages, misses even common things by luck.
FEW_RECORDS = 10
SMALL_BASELINE_DOUBT = 0.3


@dataclass(frozen=True)
class SignificanceTest:
    steadiness: float
    """The most records that a baseline counts for. Low where sound runs differ much."""
    doubt: float
    """Cases imagined in the baseline, for a symptom that it may have missed by luck."""
    least_rise: float
    """As a share of the values. A smaller rise is not worth a failed build, however certain."""

    def fails(self, hits: int, total: int, usual: float, known: int) -> bool:
        """Whether ``hits`` of ``total`` is too many, when ``known`` records had the share usual."""
        if not total or hits / total < usual + self.least_rise * (1 - usual / 2) or usual >= 1:
            return False
        weight = min(known, self.steadiness)
        if total > MOST_TRIALS:
            hits, total = round(hits * MOST_TRIALS / total), MOST_TRIALS
        doubt = self.doubt if known >= FEW_RECORDS else max(self.doubt, SMALL_BASELINE_DOUBT)
        alpha, beta = usual * weight + doubt, (1 - usual) * weight + 1
        return _tail(hits, total, alpha, beta) < SIGNIFICANCE


# Sound data hardly ever shows it, so a few cases are proof.
CORRUPTION = SignificanceTest(steadiness=200, doubt=0.01, least_rise=0.03)
# Sound data shows it by coincidence, such as two fields with one value.
COINCIDENCE = SignificanceTest(steadiness=30, doubt=0.1, least_rise=0.25)
# Two fields of one record go wrong together, which is seldom chance even in a few records.
DISPLACEMENT = SignificanceTest(steadiness=60, doubt=0.05, least_rise=0.1)
# The coverage of a field that every record should have dips and recovers from run to run.
COVERAGE = SignificanceTest(steadiness=40, doubt=0.3, least_rise=0.25)
# That of an optional field swings with what the run is about.
OPTIONAL_COVERAGE = SignificanceTest(steadiness=20, doubt=0.3, least_rise=0.3)
# It depends on what the run happens to be about, such as short titles.
TOPIC = SignificanceTest(steadiness=12, doubt=0.3, least_rise=0.4)


def rank_surprise(lower: Sequence[float], higher: Sequence[float]) -> float:
    """By how many standard deviations the first numbers rank below the second (Mann-Whitney).

    >>> round(rank_surprise([1, 2, 3], [4, 5, 6]), 2)
    1.96
    """
    pairs = len(lower) * len(higher)
    wins = sum((a < b) + (a == b) / 2 for a in lower for b in higher)
    return (wins - pairs / 2) / sqrt(pairs * (len(lower) + len(higher) + 1) / 12)


def _tail(hits: int, total: int, alpha: float, beta: float) -> float:
    """The beta-binomial chance of at least ``hits``."""
    scale = lgamma(total + 1) - _log_beta(alpha, beta)
    return sum(
        exp(scale - lgamma(k + 1) - lgamma(total - k + 1) + _log_beta(k + alpha, total - k + beta))
        for k in range(hits, total + 1)
    )


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
