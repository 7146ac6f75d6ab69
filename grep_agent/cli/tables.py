"""Show a report's tables, and its answers one by one."""

import sys

from rich import box
from rich.cells import cell_len
from rich.table import Table as RichTable
from rich.text import Text

from grep_agent.bench.candidates import offered, weighed
from grep_agent.bench.report.groups import Graded, Group
from grep_agent.bench.report.table import Table
from grep_agent.bench.score import MARKS
from grep_agent.cli.output import console, say
from grep_agent.untrusted import for_terminal

_COLOURS = {"correct": "green", "wrong": "red", "not_found": "yellow", "error": "magenta"}
_SHOWN_CHARS = 200


def show_table(table: Table) -> None:
    say((f"\n{table.title}", "bold"))
    rows = [[for_terminal(cell) for cell in row] for row in (table.columns, *table.rows)]
    if sys.stdout.isatty():
        drawn = RichTable(
            box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0)
        )
        for number, name in enumerate(rows[0]):
            drawn.add_column(
                Text(name), justify="left" if number < table.labels else "right", overflow="fold"
            )
        for row in rows[1:]:
            drawn.add_row(*map(Text, row))
        console(sys.stdout).print(drawn)
    else:
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (
                cell + " " * (width - cell_len(cell))
                for cell, width in zip(row, widths, strict=True)
            )
            say("  ".join(cells).rstrip())
    if table.note:
        say((table.note, "dim"))


def show_answers(group: Group) -> None:
    say((f"\n{group.label}", "bold"))
    for each in group.answers:
        verdict, question = each.score.verdict, each.question
        facts = [question.id, question.kind, f"{each.fresh_tokens:,.0f} tokens", each.score.failure]
        facts += [each.lost_in and f"lost in {each.lost_in}", "replayed" * each.is_replayed]
        mark = (f"{MARKS[verdict]} {question.line} ", _COLOURS[verdict])
        say(mark, _brief(question.question), (f"  {', '.join(filter(None, facts))}", "dim"))
        for label, text in _said(each):
            say((f"{label:9}", "dim"), text, indent="    ")


def _said(graded: Graded) -> list[tuple[str, str]]:
    """What came back, and for a miss what should have, and what else was weighed."""
    result, text = graded.result, offered(graded.result)
    if text:
        lines = [
            ("said" if result["answer"] else "guessed", _brief(text, result.get("confidence")))
        ]
    else:
        lines = [("stopped", result.get("error") or result["stop"])]
    if graded.lost_in:
        lines.append(("wanted", _brief(graded.question.accepted)))
        others = (each for each in weighed(graded.question, result) if each.answer != text)
        lines += [("weighed", _brief(each.answer, each.confidence)) for each in others]
    return lines


def _brief(text: str, confidence: float | None = None) -> str:
    line = " ".join(text.split())
    line = line if len(line) <= _SHOWN_CHARS else f"{line[: _SHOWN_CHARS - 1]}…"
    return line if confidence is None else f"{line}  ({confidence:.2f})"
