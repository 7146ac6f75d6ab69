"""Rebuild tables and plots from run folders, scoring every answer again."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grep_agent.bench.log import Run
from grep_agent.bench.report import document, page, plots
from grep_agent.bench.report.comparing import partings
from grep_agent.bench.report.groups import Group, groups_of, pools_of
from grep_agent.bench.report.table import Table
from grep_agent.bench.report.tables import questions_table, runs_table, tables_of, totals_of
from grep_agent.errors import BenchError
from grep_agent.model.protocol import Json
from grep_agent.untrusted import for_markdown


@dataclass(frozen=True)
class Report:
    groups: list[Group]
    pools: list[Group]

    def tables(self) -> list[Table]:
        return tables_of(self.groups, self.pools)

    def errors(self) -> list[str]:
        answers = (each for group in self.groups for each in group.answers)
        return [each.result["error"] for each in answers if each.score.verdict == "error"]

    def is_failed(self) -> bool:
        """Whether the model was needed and never gave a reply that could be used."""
        results = [each.result for group in self.groups for each in group.answers]
        stops = {result["stop"] for result in results}
        has_reply = any(
            step["kind"] == "model"
            for result in results
            if result["stop"] != "error"
            for step in result["steps"]
        )
        return not has_reply and bool(stops & {"error", "time"})

    def as_json(self, with_each: bool = False) -> Json:
        return {
            "results": [document.result_of(group, with_each) for group in self.groups],
            "pooled": list(map(document.pool_of, self.pools)),
            "partings": list(map(vars, partings(self.groups))),
        }


def build_report(runs: Sequence[Run]) -> Report:
    groups = groups_of(runs)
    return Report(groups, pools_of(groups))


def write_report(report: Report, folder: Path, with_traces: bool) -> Path:
    """Write report.md, report.html and the plots, and give the page's path."""
    drawn = {
        "accuracy-by-size.svg": plots.by_size(report.groups),
        "accuracy-by-tokens.svg": plots.by_tokens(report.groups),
    }
    totals = totals_of(report.groups, report.pools)
    if curve := plots.right_against_wrong(totals):
        drawn = {"right-against-wrong.svg": curve} | drawn
    tables = [*report.tables(), questions_table(totals), runs_table(report.groups)]
    first, *others = map(_markdown, tables)
    images = " ".join(f"![{name[:-4].replace('-', ' ')}]({name})" for name in drawn)
    files = drawn | {
        "report.md": "\n\n".join(["# grep-agent bench", first, images, *others]) + "\n",
        "report.html": page.render(tables, drawn.values(), report.groups if with_traces else ()),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_text(content, encoding="utf-8", errors="replace")
    except OSError as error:
        raise BenchError(
            f"The report cannot be written in {folder} ({error.strerror}); "
            "run grep-agent report with another --out."
        ) from None
    return folder / "report.html"


def _markdown(table: Table) -> str:
    def row(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(for_markdown, cells))} |"

    rule = "".join("|---" if n < table.labels else "|--:" for n in range(len(table.columns))) + "|"
    body = "\n".join([row(table.columns), rule, *map(row, table.rows)])
    return f"## {for_markdown(table.title)}\n\n{body}\n\n{for_markdown(table.note)}".strip()
