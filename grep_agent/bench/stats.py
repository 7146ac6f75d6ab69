"""Intervals that count questions, not repeats, as independent."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_Z = 1.96


@dataclass(frozen=True)
class Estimate:
    """A share, or a difference of shares, with its 95% interval."""

    value: float
    low: float
    high: float
    questions: int


def accuracy(means: Sequence[float]) -> Estimate:
    """Wilson's interval on the questions' mean scores. It is not empty even at 0% or 100%.

    It takes the repeats of a question as fully alike, so it errs on the wide side.
    """
    count, share = len(means), statistics.fmean(means)
    centre = share + _Z**2 / (2 * count)
    margin = _Z * math.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    low, high = (centre - margin) / scale, (centre + margin) / scale
    return Estimate(share, max(low, 0.0), min(high, 1.0), count)


def paired_difference(first: Mapping[str, float], second: Mapping[str, float]) -> Estimate | None:
    """`second` less `first`, on the questions that both have.

    As in Bonett and Price's interval, one imagined win for each side keeps small samples honest.
    """
    differences = [second[name] - first[name] for name in first if name in second]
    if not differences:
        return None
    padded = [*differences, 1.0, -1.0]
    centre = statistics.fmean(padded)
    margin = _Z * statistics.pstdev(padded) / math.sqrt(len(padded))
    value = statistics.fmean(differences)
    low, high = max(min(centre - margin, value), -1.0), min(max(centre + margin, value), 1.0)
    return Estimate(value, low, high, len(differences))


def slowest_tenth(values: Sequence[float]) -> float:
    """The 90th percentile, by nearest rank."""
    return sorted(values)[math.ceil(len(values) * 0.9) - 1]
