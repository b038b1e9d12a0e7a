"""Says how sure a pass rate is, and whether chance explains a difference between two."""

from collections.abc import Sequence
from math import exp, lgamma, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

_RISK = 0.05
_Z = NormalDist().inv_cdf(1 - _RISK / 2)


def interval(passed: int, total: int) -> tuple[float, float]:
    """Returns Wilson's 95% interval, which also holds for few rows and for rates near 0 or 1."""
    centre = (passed + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(passed * (total - passed) / total + _Z**2 / 4) / (total + _Z**2)
    return 0 if passed == 0 else centre - reach, 1 if passed == total else centre + reach


def p_value(wins: int, losses: int) -> float:
    """McNemar's exact test: how often two equally good candidates would differ by this much or more."""
    count = wins + losses
    chances = (
        exp(lgamma(count + 1) - lgamma(some + 1) - lgamma(count - some + 1) - count * log(2))
        for some in range(min(wins, losses) + 1)
    )
    return min(1, 2 * sum(chances))


class Comparison(NamedTuple):
    leader: int
    """The index of the candidate that passed the most rows."""
    other: int
    wins: int
    """The rows that only the leader passed."""
    losses: int
    p_value: float
    is_significant: bool


def compared_with_leader(passes: Sequence[Sequence[bool]]) -> list[Comparison]:
    """`passes` has each candidate's verdicts on the same rows.

    The leader is chosen after the results are known, so the risk is divided among all pairs.
    """
    leader = max(range(len(passes)), key=lambda index: sum(passes[index]))
    pairs, comparisons = len(passes) * (len(passes) - 1) // 2, []
    for other in (index for index in range(len(passes)) if index != leader):
        rows = list(zip(passes[leader], passes[other], strict=True))
        wins, losses = rows.count((True, False)), rows.count((False, True))
        chance = p_value(wins, losses)
        comparisons.append(Comparison(leader, other, wins, losses, chance, chance < _RISK / pairs))
    return comparisons
