"""Weigh a candidate's signals into the probability that it is right."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from grep_agent.errors import AgentError

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by `grep-agent fit`
Signals = Mapping[str, float]
_FROM_PROBABILITIES = ("declining", "hesitation", "look_odds")


@dataclass(frozen=True)
class Scales:
    """The weights of each fit, and the confidence from which a candidate is an answer."""

    fits: Mapping[str, Signals]
    line: float

    def weigh(self, signals: Signals) -> float:
        """A signal that is missing counts as 0."""
        weights = self.fits[fit_for(signals)]
        total = weights["bias"] + sum(weights.get(name, 0) * x for name, x in signals.items())
        return round(1 / (1 + math.exp(-total)), 3)


def scales_with(line: float | None) -> Scales:
    """The shipped weights, with the user's line if there is one."""
    if line is not None and not 0 <= line <= 1:
        raise AgentError(f"The least confidence is {line}; give a number from 0 to 1.")
    return shipped_scales() if line is None else replace(shipped_scales(), line=line)


@cache
def shipped_scales() -> Scales:
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    return Scales({name: fit["weights"] for name, fit in stored["fits"].items()}, stored["line"])


def fit_for(signals: Signals) -> str:
    return "odds" if any(name in signals for name in _FROM_PROBABILITIES) else "plain"


def without_odds(signals: Signals) -> dict[str, float]:
    """The signals as a server that gives no probabilities would have left them."""
    return {name: value for name, value in signals.items() if name not in _FROM_PROBABILITIES}
