"""A report as JSON."""

from collections import Counter
from statistics import median

from grep_agent.bench.candidates import weighed
from grep_agent.bench.report.confidence import figures_of
from grep_agent.bench.report.groups import Graded, Group
from grep_agent.model.protocol import Json


def result_of(group: Group, with_each: bool) -> Json:
    each = {"each": list(map(_outcome, group.answers))} if with_each else {}
    return {"suite": group.run.settings["suite"], "corpus": group.corpus, **_whole(group), **each}


def pool_of(group: Group) -> Json:
    return {"suites": [member.run.settings["suite"] for member in group.members], **_whole(group)}


def _whole(group: Group) -> Json:
    settings = group.run.settings
    return {
        "strategy": settings["strategy"],
        "search": bool(settings["search"]),
        "model": settings["model"],
        "profile": settings.get("profile"),
        **_figures(group),
        "kinds": {kind: _figures(part) for kind, part in group.by_kind().items() if kind},
        **figures_of(group.trials()),
    }


def _figures(group: Group) -> Json:
    estimate, fresh, seconds = group.accuracy(), group.fresh_tokens(), group.seconds()
    return {
        "answers": len(group.answers),
        "correct": group.count("correct"),
        "wrong": group.count("wrong"),
        "not_found": group.count("not_found"),
        "errors": group.count("error"),
        "seen": sum(each.score.seen for each in group.answers),
        "replayed": sum(each.is_replayed for each in group.answers),
        "accuracy": estimate and estimate.value,
        "interval": estimate and [estimate.low, estimate.high],
        "median_fresh_tokens": median(fresh) if fresh else None,
        "median_seconds": median(seconds) if seconds else None,
        "failures": Counter(each.score.failure for each in group.answers if each.score.failure),
        "lost_in": Counter(each.lost_in for each in group.answers if each.lost_in),
    }


def _outcome(graded: Graded) -> Json:
    question, result = graded.question, graded.result
    return {
        "id": question.id,
        "line": question.line,
        "kind": question.kind,
        "repeat": graded.repeat,
        "question": question.question,
        "accepted": question.accepted,
        "verdict": graded.score.verdict,
        "failure": graded.score.failure,
        "lost_in": graded.lost_in,
        "answer": result["answer"],
        "guess": (result.get("guess") or {}).get("answer"),
        "confidence": result.get("confidence"),
        "stop": result["stop"],
        "error": result.get("error"),
        "fresh_tokens": graded.fresh_tokens,
        "seconds": None if graded.is_replayed else result["usage"]["seconds"],
        "replayed": graded.is_replayed,
        "candidates": list(map(vars, weighed(question, result))),
    }
