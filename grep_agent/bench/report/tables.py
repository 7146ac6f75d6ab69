"""The report's tables."""

import statistics
from collections import Counter
from collections.abc import Sequence

from grep_agent.bench.candidates import STAGES
from grep_agent.bench.report import comparing, confidence, study
from grep_agent.bench.report.groups import Group
from grep_agent.bench.report.table import Row, Table, share
from grep_agent.bench.score import FAILURES
from grep_agent.bench.stats import Estimate, slowest_tenth

_LINES_NOTE = (
    "Each answer or guess is shown if its confidence reaches the line. Another line also changes "
    "how far the agent reads: --replay with --min-confidence gives the exact figures."
)


def tables_of(groups: Sequence[Group], pools: Sequence[Group]) -> list[Table]:
    totals = totals_of(groups, pools)
    trials = {group.label: group.trials() for group in totals}
    tables = [
        _results([*groups, *pools]),
        _by_size(groups),
        comparing.differences_table(groups),
        *comparing.partings_tables(groups),
        _by_kind(groups),
        _losses([*groups, *pools]),
        _failures(totals),
        confidence.lines_table(trials, _LINES_NOTE),
        confidence.bands_table(trials),
        _costs([*groups, *pools]),
    ]
    return [table for table in tables if table.rows]


def totals_of(groups: Sequence[Group], pools: Sequence[Group]) -> list[Group]:
    """The pools, in place of their members."""
    pooled = {id(member) for pool in pools for member in pool.members}
    return [*(group for group in groups if id(group) not in pooled), *pools]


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


def _results(groups: Sequence[Group]) -> Table:
    rows = []
    for group in groups:
        done, judged, estimate = len(group.answers), len(group.judged), group.accuracy()
        rows.append(
            (
                group.label,
                str(done) if done == group.planned else f"{done} of {group.planned}",
                share(group.count("correct"), judged),
                f"{estimate.low:.0%} to {estimate.high:.0%}" if estimate else "-",
                share(group.count("wrong"), judged),
                str(group.count("not_found")),
                str(group.count("error")),
            )
        )
    columns = ("", "answers", "correct", "95% interval", "wrong", "not found", "errors")
    note = (
        "Declining an unanswerable question is correct, and a guess is not found. "
        "Shares leave out errors, and the interval counts questions, not repeats."
    )
    return Table("Results", columns, tuple(rows), note)


def _by_size(groups: Sequence[Group]) -> Table:
    sizes = study.in_size_order(groups)
    cells = {(group.series, group.corpus): _interval(group.accuracy()) for group in groups}
    rows = [
        (series, *(cells.get((series, size), "") for size in sizes))
        for series in dict.fromkeys(group.series for group in groups)
    ]
    note = ""
    if study.applies_to(groups):
        for name, shares in study.ACCURACY.items():
            rows.append(
                (name, *(f"{shares[size]:.0%}" if size in shares else "" for size in sizes))
            )
        note = study.NOTE
    elif len(rows) == len(cells):  # no run has two sizes, so the results have said it all
        rows = []
    return Table("Accuracy by library size", ("", *map(str, sizes)), tuple(rows), note)


def _losses(groups: Sequence[Group]) -> Table:
    counts = [Counter(each.lost_in for each in group.answers) for group in groups]
    stages = [stage for stage in STAGES if any(count[stage] for count in counts)]
    rows = (
        (group.label, *(str(count[stage]) for stage in stages))
        for group, count in zip(groups, counts, strict=True)
        if stages
    )
    note = " ".join(f"{stage.capitalize()}: {STAGES[stage]}." for stage in stages)
    return Table("Where answers are lost", ("", *stages), tuple(rows), note)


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
                str(sum(each.is_replayed for each in group.answers)),
            )
        )
    if rows and study.applies_to(groups):
        rows += [
            (f"{name} on 33", "", f"{read:,}", *[""] * 5)
            for name, read in study.TOKENS_READ_ON_33.items()
        ]
    columns = ("", "tool calls", "tokens read", "cached", "fresh", "written", "seconds", "replayed")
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


def questions_table(groups: Sequence[Group]) -> Table:
    verdicts: dict[tuple[str, str], list[list[str]]] = {}
    for column, group in enumerate(groups):
        for each in group.judged:
            row = verdicts.setdefault((each.question.id, each.key), [[] for _ in groups])
            row[column].append(each.score.verdict)
    rows = [
        (name, *(f"{cell.count('correct')}/{len(cell)}" if cell else "" for cell in row))
        for (name, _), row in verdicts.items()
    ]
    return Table("By question", ("", *(group.label for group in groups)), tuple(rows))


def _interval(estimate: Estimate | None) -> str:
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})" if estimate else "-"


def _spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):,.0f} / {slowest_tenth(values):,.0f}" if values else "-"
