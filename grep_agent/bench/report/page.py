"""One HTML page that needs nothing else. It has no script, and forbids any."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from grep_agent.bench.report.groups import Graded, Group
from grep_agent.bench.report.table import Table
from grep_agent.bench.score import MARKS

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(tables: Sequence[Table], plots: Iterable[str], traced: Sequence[Group]) -> str:
    """`traced` are the groups whose traces are shown."""
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    first, *others = map(_table, tables)
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>grep-agent bench</title>\n<style>\n{style}</style>\n<h1>grep-agent bench</h1>",
            first,
            f'<div class="plots">{"".join(plots)}</div>',
            _grid(traced) if traced else "",
            *others,
            "</html>\n",
        ]
    )


def _table(table: Table) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        kinds = ("label" if number < table.labels else "figure" for number in range(len(cells)))
        return "<tr>" + "".join(
            f'<{tag} class="{kind}">{escape(cell)}</{tag}>'
            for kind, cell in zip(kinds, cells, strict=True)
        )

    body = "\n".join([row(table.columns, "th"), *(row(cells, "td") for cells in table.rows)])
    return _section(table.title, body, table.note)


def _section(title: str, rows: str, note: str) -> str:
    table = f'<div class="wide"><table>{rows}</table></div>'
    return f'<h2>{escape(title)}</h2>\n{table}\n<p class="note">{escape(note)}</p>'


def _grid(groups: Sequence[Group]) -> str:
    cells: dict[tuple[str, str], list[str]] = {}
    traces: list[str] = []
    for column, group in enumerate(groups):
        for each in group.answers:
            name, verdict = f"trace-{len(traces)}", each.score.verdict
            row = cells.setdefault((each.question.id, each.question.question), [""] * len(groups))
            said = escape(each.result["answer"] or each.score.failure or verdict)
            row[column] += (
                f'<a class="cell {verdict}" id="at-{name}" href="#{name}" title="{said}">'
                f"{MARKS[verdict]}</a>"
            )
            traces.append(_trace(name, group, each))
    rows = ["<tr><th>" + "".join(f"<th>{escape(group.label)}" for group in groups)]
    for (name, question), row in cells.items():
        rows.append(
            f'<tr><td title="{escape(question)}">{escape(name)}'
            + "".join(f"<td>{cell}" for cell in row)
        )
    note = "✓ correct, ✗ wrong, – not found, ! error. A cell opens its trace."
    return _section("Every answer", "\n".join(rows), note) + "\n".join(traces)


def _trace(name: str, group: Group, graded: Graded) -> str:
    result, usage = graded.result, graded.result["usage"]
    facts = {
        "Run": f"{group.label}, repeat {graded.repeat}, seed {graded.seed}",
        "Accepted": graded.question.accepted,
        "Answer": result["answer"] or result.get("error") or f"not found ({result['stop']})",
        "Guess": (result.get("guess") or {}).get("answer"),
        "Confidence": None if result.get("confidence") is None else f"{result['confidence']:.2f}",
        "Verdict": ", ".join(filter(None, (graded.score.verdict, graded.score.failure))),
        "Lost in": graded.lost_in,
        "Cost": f"{usage['tokens_read']:,} tokens read, "
        + ("replayed" if graded.is_replayed else f"{usage['seconds']:.0f} s"),
    }
    parts = [
        f'<a class="close" href="#at-{name}">Close</a><h2>{escape(graded.question.question)}</h2>'
    ]
    parts += (f"<p><b>{label}</b> {escape(value)}</p>" for label, value in facts.items() if value)
    for cited in result["citations"]:
        where = f"{cited['file']}, chapter {cited['chapter']}, paragraph {cited['paragraph']}"
        parts.append(
            f"<blockquote>{escape(cited['quote'])}<br><small>{escape(where)}</small></blockquote>"
        )
    for number, step in enumerate(result["steps"], 1):
        arguments = json.dumps(step["arguments"], ensure_ascii=False) if step["arguments"] else ""
        heading = escape(f"{number}. {step['kind']} · {step['name']} {arguments}")
        parts.append(f"<h3>{heading}</h3><pre>{escape(step['text'] or step['summary'])}</pre>")
    return f'<section class="trace" id="{name}">{"".join(parts)}</section>'
