"""The report's tables, as plain cells that a terminal, Markdown and HTML can all show."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from grep_agent.bench.report import study
from grep_agent.bench.report.groups import Group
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
        _by_question(groups),
        _by_kind(groups),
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
                settings.get("profile") or "-",
                *recorded,
            )
        )
    columns = ("run", "questions", "library", "repeats", "model", "profile", "commit", "hardware")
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
        answerable = [each for each in answerable if not each.question.yes_or_no]
        rows.append(
            (
                group.label,
                str(done) if done == group.planned else f"{done} of {group.planned}",
                *(str(group.count(each)) for each in ("correct", "wrong", "not_found", "error")),
                f"{sum(each.score.seen for each in answerable)}/{len(answerable)}",
                str(sum(each.is_replayed for each in group.answers)),
            )
        )
    columns = ("", "answers", "correct", "wrong", "not found", "errors", "passage seen", "replayed")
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
        read = sum(each.result["usage"]["tokens_read"] for each in group.first_repeats())
        rows.append(
            (
                group.label,
                _spread(group.usage("tool_calls")),
                _spread(group.usage("tokens_read")),
                f"{(read - sum(group.fresh_tokens())) / max(read, 1):.0%}",
                _spread(group.fresh_tokens()),
                _spread(group.usage("tokens_written")),
                _spread(group.seconds()),
            )
        )
    if rows and study.applies_to(groups):
        rows += [
            (f"{name} on 33", "", f"{read:,}", *[""] * 4)
            for name, read in study.TOKENS_READ_ON_33.items()
        ]
    columns = ("", "tool calls", "tokens read", "cached", "fresh", "written", "seconds")
    note = (
        "Median / slowest tenth. Tokens read add up the prompts of all calls. The cache columns "
        "and the seconds are from each question's first repeat, as later ones can reuse its prompt."
        " The seconds leave out replayed answers."
    )
    return Table("Cost of an answer", columns, tuple(rows), note)


def _failures(groups: Sequence[Group]) -> Table:
    counts = [Counter(each.score.failure for each in group.answers) for group in groups]
    rows = [(kind, *(str(count[kind]) for count in counts)) for kind in FAILURES]
    rows = [row for row in rows if set(row[1:]) != {"0"}]
    return Table("Failures", ("", *(group.label for group in groups)), tuple(rows))


def _by_kind(groups: Sequence[Group]) -> Table:
    rows = [
        (
            *([group.label] if len(groups) > 1 else []),
            kind or "(none)",
            str(len(part.judged)),
            *(str(part.count(verdict)) for verdict in ("correct", "wrong", "not_found")),
            _spread(part.fresh_tokens()),
        )
        for group in groups
        if any(group.by_kind())
        for kind, part in sorted(group.by_kind().items())
    ]
    labels = ("", "kind") if len(groups) > 1 else ("",)
    columns = (*labels, "answers", "correct", "wrong", "not found", "fresh tokens")
    return Table("By kind", columns, tuple(rows), labels=len(labels))


def _by_question(groups: Sequence[Group]) -> Table:
    verdicts: dict[str, list[list[str]]] = {}
    for column, group in enumerate(groups):
        for each in group.judged:
            row = verdicts.setdefault(each.question.id, [[] for _ in groups])
            row[column].append(each.score.verdict)
    rows = [
        (name, *(f"{cell.count('correct')}/{len(cell)}" if cell else "" for cell in row))
        for name, row in verdicts.items()
    ]
    return Table("By question", ("", *(group.label for group in groups)), tuple(rows))


def _interval(estimate: Estimate | None) -> str:
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})" if estimate else "-"


def _spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):,.0f} / {slowest_tenth(values):,.0f}" if values else "-"
