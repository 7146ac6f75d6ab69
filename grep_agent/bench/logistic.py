"""Logistic regression that stays near its prior until the examples say otherwise."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Signals = Mapping[str, float]
_MAX_STEPS = 100
_SETTLED = 1e-7


def chance(weights: Signals, signals: Signals) -> float:
    total = weights["bias"] + sum(weights.get(name, 0) * x for name, x in signals.items())
    return (1 + math.tanh(total / 2)) / 2  # the logistic function, in a form that cannot overflow


def fit_weights(
    examples: Sequence[tuple[Signals, bool]], prior: Signals, shrinkage: float
) -> dict[str, float]:
    """The likeliest weights, if each is normal about its prior with variance 1 / `shrinkage`.

    A signal that is missing counts as 0, and so does a missing prior.
    """
    seen = sorted({name for signals, _ in examples for name in signals})
    names = list(dict.fromkeys(["bias", *prior, *seen]))
    rows = [[1.0, *(signals.get(name, 0.0) for name in names[1:])] for signals, _ in examples]
    inputs = np.array(rows).reshape(-1, len(names))
    outcomes = np.array([is_right for _, is_right in examples], dtype=float)
    centre = np.array([prior.get(name, 0.0) for name in names], dtype=float)

    def loss(weights: NDArray[np.float64]) -> float:
        totals = inputs @ weights
        misfit = np.sum(np.logaddexp(0, totals) - outcomes * totals)
        return float(misfit + shrinkage / 2 * np.sum((weights - centre) ** 2))

    weights = centre
    for _ in range(_MAX_STEPS):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        slope = inputs.T @ (chances - outcomes) + shrinkage * (weights - centre)
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + shrinkage * np.eye(len(names))
        step = np.linalg.solve(curvature, slope)
        while loss(weights - step) > loss(weights):  # Newton's step overshoots from a bad prior
            step /= 2
        weights = weights - step
        if np.abs(step).max() < _SETTLED:
            break
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
