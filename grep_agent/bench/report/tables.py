"""The report's tables, as plain cells that a terminal, Markdown and HTML can all show."""

import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from grep_agent.bench.report import study
from grep_agent.bench.report.groups import Graded, Group
from grep_agent.bench.score import FAILURES
from grep_agent.bench.stats import Estimate, paired_difference, slowest_tenth

Row = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """The first `labels` columns are words, and the others figures."""

    title: str
    columns: Row
    rows: tuple[Row, ...]
    note: str = ""
    labels: int = 1


def tables_of(groups: Sequence[Group]) -> list[Table]:
    tables = [
        _breakdown("By question", groups, lambda each: each.question.id),
        _breakdown("By kind", groups, lambda each: each.question.kind),
        _failures(groups),
        _costs(groups),
        _differences(groups),
        _verdicts(groups),
        _accuracy(groups),
    ]
    return [table for table in reversed(tables) if table.rows]


def runs_table(groups: Sequence[Group]) -> Table:
    rows = []
    for group in {id(group.run): group for group in groups}.values():
        run, settings = group.run, group.run.settings
        contexts = [row.get("context", run.context) for row in run.rows.values()] or [run.context]
        recorded = (
            "; ".join(dict.fromkeys(str(c.get(f) or "-") for c in contexts))
            for f in ("commit", "hardware")
        )
        sizes = ",".join(str(corpus["size"]) for corpus in settings["corpora"])
        rows.append(
            (
                group.series,
                settings["suite"],
                sizes,
                str(settings["runs"]),
                settings["model"],
                *recorded,
            )
        )
    columns = ("run", "questions", "library", "repeats", "model", "commit", "hardware")
    return Table("Runs", columns, tuple(rows), labels=len(columns))


def _accuracy(groups: Sequence[Group]) -> Table:
    sizes = study.in_size_order(groups)
    cells = {(group.series, group.corpus): _interval(group.accuracy()) for group in groups}
    rows = [
        (series, *(cells.get((series, size), "") for size in sizes))
        for series in dict.fromkeys(group.series for group in groups)
    ]
    note = "In brackets, a 95% interval that counts questions, not repeats. Errors are left out."
    if study.applies_to(groups):
        for name, shares in study.ACCURACY.items():
            rows.append(
                (name, *(f"{shares[size]:.0%}" if size in shares else "" for size in sizes))
            )
        note += f" {study.NOTE}"
    return Table("Accuracy by library size", ("", *map(str, sizes)), tuple(rows), note)


def _verdicts(groups: Sequence[Group]) -> Table:
    rows = []
    for group in groups:
        done = len(group.answers)
        answerable = [each for each in group.judged if each.question.answers]
        rows.append(
            (
                group.label,
                str(done) if done == group.planned else f"{done} of {group.planned}",
                *(str(group.count(each)) for each in ("correct", "wrong", "not_found", "error")),
                f"{sum(each.score.seen for each in answerable)}/{len(answerable)}",
            )
        )
    columns = ("", "answers", "correct", "wrong", "not found", "errors", "passage seen")
    return Table("Verdicts", columns, tuple(rows))


def _differences(groups: Sequence[Group]) -> Table:
    rows = []
    for first, second in combinations(groups, 2):
        difference = paired_difference(first.by_question(), second.by_question())
        if first.corpus == second.corpus and difference:
            points = [
                f"{share * 100:+.0f}"
                for share in (difference.value, difference.low, difference.high)
            ]
            pair = f"{second.series} less {first.series}, on {first.corpus}"
            rows.append((pair, str(difference.questions), "{} ({} to {})".format(*points)))
    note = "In points, question by question. An interval that includes 0 may be noise."
    return Table("Paired differences", ("", "questions", "difference"), tuple(rows), note)


def _costs(groups: Sequence[Group]) -> Table:
    rows: list[Row] = []
    for group in filter(lambda group: group.judged, groups):
        read, cached = (
            group.usage(field, first_only=True) for field in ("tokens_read", "tokens_cached")
        )
        rows.append(
            (
                group.label,
                _spread(group.usage("tool_calls")),
                _spread(group.usage("tokens_read")),
                f"{sum(cached) / max(sum(read), 1):.0%}",
                _spread([whole - part for whole, part in zip(read, cached, strict=True)]),
                _spread(group.usage("tokens_written")),
                _spread(group.usage("seconds", first_only=True)),
            )
        )
    if rows and study.applies_to(groups):
        rows += [
            (f"{name} on 33", "", f"{read:,}", *[""] * 4)
            for name, read in study.TOKENS_READ_ON_33.items()
        ]
    columns = ("", "tool calls", "tokens read", "cached", "not cached", "written", "seconds")
    note = (
        "Median / slowest tenth. Tokens read add up the prompts of all calls. The cache columns "
        "and the seconds are from each question's first repeat, as later ones can reuse its prompt."
    )
    return Table("Cost of an answer", columns, tuple(rows), note)


def _failures(groups: Sequence[Group]) -> Table:
    counts = [Counter(each.score.failure for each in group.answers) for group in groups]
    rows = [(kind, *(str(count[kind]) for count in counts)) for kind in FAILURES]
    return Table("Failures", ("", *(group.label for group in groups)), tuple(rows))


def _breakdown(title: str, groups: Sequence[Group], key: Callable[[Graded], str]) -> Table:
    def cell(group: Group, name: str) -> str:
        verdicts = [each.score.verdict for each in group.judged if key(each) == name]
        return f"{verdicts.count('correct')}/{len(verdicts)}" if verdicts else ""

    names = dict.fromkeys(key(each) for group in groups for each in group.answers)
    rows = [(name or "(none)", *(cell(group, name) for group in groups)) for name in names]
    return Table(title, ("", *(group.label for group in groups)), tuple(rows) if any(names) else ())


def _interval(estimate: Estimate | None) -> str:
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})" if estimate else "-"


def _spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):,.0f} / {slowest_tenth(values):,.0f}"
