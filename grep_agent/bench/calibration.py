"""What a confidence is worth: how often it is borne out, and what each line would give."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

LINES = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
BANDS = 5


@dataclass(frozen=True)
class Trial:
    """One asking of a question: each candidate's confidence, and whether it is right.

    `otherwise` is the verdict if none of them reaches the line.
    """

    offers: tuple[tuple[float, bool], ...]
    otherwise: str

    def verdict_at(self, line: float) -> str:
        shown = (is_right for confidence, is_right in self.offers if confidence >= line)
        return next(("correct" if is_right else "wrong" for is_right in shown), self.otherwise)


@dataclass(frozen=True)
class AtLine:
    line: float
    correct: int
    wrong: int
    not_found: int

    @property
    def total(self) -> int:
        return self.correct + self.wrong + self.not_found


@dataclass(frozen=True)
class Band:
    """The candidates whose confidence is from `low` to `high`, and the share that are right."""

    low: float
    high: float
    candidates: int
    confidence: float
    right: float


def at_lines(trials: Sequence[Trial], lines: Sequence[float] = LINES) -> list[AtLine]:
    """Empty if no line would change anything."""
    if not any(trial.offers for trial in trials):
        return []
    counts = {line: Counter(trial.verdict_at(line) for trial in trials) for line in lines}
    return [AtLine(line, n["correct"], n["wrong"], n["not_found"]) for line, n in counts.items()]


def bands(trials: Sequence[Trial]) -> list[Band]:
    members = defaultdict(list)
    for confidence, is_right in _offers(trials):
        members[min(int(confidence * BANDS), BANDS - 1)].append((confidence, is_right))
    return [
        Band(n / BANDS, (n + 1) / BANDS, len(offers), *map(fmean, zip(*offers, strict=True)))
        for n, offers in sorted(members.items())
    ]


def brier(trials: Sequence[Trial]) -> float | None:
    """The mean squared error of the confidence: 0 is perfect, and always saying 0.5 gets 0.25."""
    errors = [(confidence - is_right) ** 2 for confidence, is_right in _offers(trials)]
    return fmean(errors) if errors else None


def _offers(trials: Sequence[Trial]) -> list[tuple[float, bool]]:
    return [offer for trial in trials for offer in trial.offers]
