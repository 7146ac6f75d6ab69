"""Show a report's table."""

import sys

from rich import box
from rich.cells import cell_len
from rich.table import Table as RichTable
from rich.text import Text

from grep_agent.bench.report.tables import Table
from grep_agent.cli.output import console, say
from grep_agent.untrusted import for_terminal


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
