"""Fit the confidence's weights to the candidates of runs, and try them on unseen questions."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from grep_agent.answering.confidence import WEIGHTS_FILE, Signals, fit_for, without_odds
from grep_agent.bench.calibration import Trial
from grep_agent.bench.candidates import Candidate, weighed
from grep_agent.bench.log import Run, digest
from grep_agent.bench.logistic import chance, fit_weights
from grep_agent.bench.report.groups import Graded, groups_of
from grep_agent.errors import BenchError
from grep_agent.model.protocol import Json

FOLDS = 10


@dataclass(frozen=True)
class Asking:
    """One answer of a run, and the candidates that were weighed for it."""

    run: Run
    graded: Graded
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True)
class Fit:
    """In `trials`, each question is weighed by a fit that never saw it."""

    name: str
    prior: Signals
    weights: Signals
    trials: list[Trial]
    trials_by_prior: list[Trial]
    provenance: Json


def fit_runs(runs: Sequence[Run], shrinkage: float) -> list[Fit]:
    """Only a model that gave probabilities can refit "odds", but any can refit "plain"."""
    askings = _askings(runs)
    if not any(asking.candidates for asking in askings):
        raise BenchError(
            "These runs weighed no candidate; fit on a new run of the checked strategy, "
            "whose answers have a confidence."
        )
    with_odds = {id(a.run) for a in askings for c in a.candidates if fit_for(c.signals) == "odds"}
    chosen = {
        "odds": [asking for asking in askings if id(asking.run) in with_odds],
        "plain": [_with_signals(asking, without_odds) for asking in askings],
    }
    priors = {name: fit["prior"] for name, fit in _shipped()["fits"].items()}
    return [_fit(name, each, priors[name], shrinkage) for name, each in chosen.items() if each]


def weights_document(fits: Sequence[Fit], line: float | None) -> Json:
    """The shipped file, with these fits in place of its own."""
    shipped = _shipped()
    fitted = {
        fit.name: {"prior": fit.prior, "weights": fit.weights, "fitted_on": fit.provenance}
        for fit in fits
    }
    line = shipped["line"] if line is None else line
    return shipped | {"line": line, "fits": shipped["fits"] | fitted}


def write_weights(document: Json, path: Path) -> None:
    try:
        path.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise BenchError(
            f"{path} cannot be written ({error.strerror}); use another --out."
        ) from None


def _askings(runs: Sequence[Run]) -> list[Asking]:
    """An answer that several runs have, as a replay and its source do, is taken from the last."""
    askings = {
        (group.run.settings["model"], group.corpus, each.key, each.repeat): Asking(
            group.run, each, tuple(weighed(each.question, each.result))
        )
        for group in groups_of(runs)
        for each in group.judged
    }
    return list(askings.values())


def _fit(name: str, askings: Sequence[Asking], prior: Signals, shrinkage: float) -> Fit:
    # By id, which a question shares with its repeats and its translations.
    ids = sorted({asking.graded.question.id for asking in askings}, key=digest)
    folds = {question: place % FOLDS for place, question in enumerate(ids)}
    trials = []
    for fold in set(folds.values()):
        others = [asking for asking in askings if folds[asking.graded.question.id] != fold]
        weights = fit_weights(_examples(others), prior, shrinkage)
        trials += [_trial(a, weights) for a in askings if folds[a.graded.question.id] == fold]
    examples = _examples(askings)
    sets = {asking.graded.key: asking.run.settings["suite"] for asking in askings}
    provenance = {
        "models": sorted({_public(asking.run.settings["model"]) for asking in askings}),
        "questions": dict(Counter(sets.values())),
        "unanswerable": len({a.graded.key for a in askings if not a.graded.question.answers}),
        "candidates": len(examples),
        "right": sum(is_right for _, is_right in examples),
        "shrinkage": shrinkage,
    }
    by_prior = [_trial(asking, prior) for asking in askings]
    return Fit(name, prior, fit_weights(examples, prior, shrinkage), trials, by_prior, provenance)


def _examples(askings: Sequence[Asking]) -> list[tuple[Signals, bool]]:
    """A repeat that weighed the very same candidate is no new evidence."""
    distinct = {
        (asking.graded.key, each.answer, digest(each.signals)): (each.signals, each.is_right)
        for asking in askings
        for each in asking.candidates
    }
    return list(distinct.values())


def _trial(asking: Asking, weights: Signals) -> Trial:
    return asking.graded.trial(
        [(chance(weights, c.signals), c.is_right) for c in asking.candidates]
    )


def _with_signals(asking: Asking, change: Callable[[Signals], Signals]) -> Asking:
    changed = (replace(each, signals=change(each.signals)) for each in asking.candidates)
    return replace(asking, candidates=tuple(changed))


def _public(model: str) -> str:
    """A server may name its model by a path, of which only the end belongs in a shipped file."""
    path = PureWindowsPath(model)
    return path.name if path.anchor or len(path.parts) > 2 else model


def _shipped() -> Json:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))
