"""Answer one SELECT over one table of a document, and say which rows the answer rests on."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import accumulate

from grep_agent.compute import ComputeError
from grep_agent.compute.columns import Column, Value, columns_of
from grep_agent.compute.database import FUNCTIONS, open_database
from grep_agent.compute.numbers import shown
from grep_agent.compute.sql import Words, flat, parse, written
from grep_agent.compute.totals import TOTAL, total_rows
from grep_agent.compute.witnesses import aggregates, rivals, rows_used
from library.tables import Table

__all__ = ["ComputeError", "Result", "describe", "run_query", "shown"]

_MAX_RESULT_ROWS = 1000
_SAMPLE_ROWS = 3
_MAX_SAMPLE_ROWS = 12
_MAX_COLUMNS_SHOWN = 40
_USUAL_NAME_CHARS = 40
_MAX_CELL_CHARS = 40
_MAX_ROW_CHARS = 400


@dataclass(frozen=True)
class Result:
    columns: tuple[str, ...]
    values: tuple[tuple[Value, ...], ...]  # one tuple for each row of the result
    used: tuple[int, ...]  # positions in `table.rows`; none if no row matched
    notes: tuple[str, ...] = ()  # what was left out, which a reader should be told
    tied: bool = False  # other rows had as good a claim to come first; they are in `used`


def run_query(table: Table, sql: str) -> Result:
    """The table is called t. Its total rows are left out, unless the query asks for them."""
    columns = _columns(table)
    query = parse(sql, columns)
    words = set(flat(query))
    _refuse_sums_of_text(query, columns)
    strings = [word.strip("'%").casefold() for word in words if word.startswith("'")]
    left_out = {
        row: label
        for row, label in total_rows(columns).items()
        if not any(
            s == label.casefold() or (TOTAL.search(s) and s in label.casefold()) for s in strings
        )
    }
    everything = range(len(table.rows))
    result = _run(columns, [row for row in everything if row not in left_out], query)
    if left_out and strings and not result.used:  # '%revenue%' may mean "Total revenue"
        result, left_out = _run(columns, everything, query), {}
    notes = [
        f"Cells of {column.name} that are not numbers count as empty: {column.unread}."
        for column in columns
        if column.unread and column.name in words
    ]
    if left_out:
        labels = ", ".join(label or f"row {row + 1}" for row, label in left_out.items())
        notes.append(f"Rows that are totals were left out: {_cut(labels, _MAX_ROW_CHARS)}.")
    if result.tied:
        notes.append("Other rows tie with this result.")
    return replace(result, notes=tuple(notes))


def describe(table: Table, rows: Sequence[int] = ()) -> str:
    """For a prompt: the columns, and the first rows or those at the given positions."""
    columns = _columns(table)
    listed = _first(columns, _MAX_COLUMNS_SHOWN)
    kinds = [f"{c.name} ({c.kind}{f', {c.unit}' if c.unit else ''})" for c in listed]
    if len(columns) > len(listed):
        kinds.append(f"and {len(columns) - len(listed)} more, up to {columns[-1].name}")
    lines = [f"Table t has {len(table.rows):,} rows. Columns: {', '.join(kinds)}"]
    samples = rows[:_MAX_SAMPLE_ROWS] or range(min(_SAMPLE_ROWS, len(table.rows)))
    if samples:
        lines.append("Rows:" if len(samples) == len(table.rows) else "Some rows:")
    for row in samples:
        cells = (_cut(_literal(column.values[row]), _MAX_CELL_CHARS) for column in listed)
        lines.append(_cut(", ".join(cells), _MAX_ROW_CHARS))
    return "\n".join(lines)


def _first(columns: Sequence[Column], most: int) -> Sequence[Column]:
    """Fewer still, if their names are long."""
    lengths = accumulate(len(column.name) for column in columns[:most])
    return columns[: sum(length <= most * _USUAL_NAME_CHARS for length in lengths)]


def _columns(table: Table) -> list[Column]:
    if not (columns := columns_of(table)):
        raise ComputeError("The table has no columns. Read it as text.")
    return columns


def _run(columns: Sequence[Column], rows: Sequence[int], query: Words) -> Result:
    with closing(open_database(columns, rows)) as database:
        try:
            cursor = database.execute(written(query))
            names = tuple(_heading(each[0]) for each in cursor.description)
            values = tuple(cursor.fetchmany(_MAX_RESULT_ROWS + 1))
            if len(values) > _MAX_RESULT_ROWS:
                raise ComputeError(
                    f"The result has over {_MAX_RESULT_ROWS:,} rows. Add WHERE or LIMIT."
                )
            used = rows_used(database, query)
            tied = rivals(database, query, values, used)
        except (sqlite3.Error, UnicodeError) as error:
            raise ComputeError(_explain(str(error), columns)) from None
    return Result(names, values, tuple(dict.fromkeys(used + tied)), tied=bool(tied))


def _refuse_sums_of_text(query: Words, columns: Sequence[Column]) -> None:
    """SQLite would add up text as zeros, and "2 TB" with "500 GB" as 502."""
    texts = {column.name for column in columns if column.kind != "number"}
    for name, argument in aggregates(query):
        if name in ("sum", "avg", "total") and len(argument) == 1 and written(argument) in texts:
            raise ComputeError(f"{argument[0]} holds text, not plain numbers. Select its rows.")
    for word in query:
        if isinstance(word, list):
            _refuse_sums_of_text(word, columns)


def _explain(problem: str, columns: Sequence[Column]) -> str:
    problem = _cut(problem, 120)
    if "interrupted" in problem or "too big" in problem:
        return "The query takes too much work. Write a simpler one."
    if "function" in problem:
        return f"The query failed: {problem}. The functions are {', '.join(FUNCTIONS)}."
    names = ", ".join(column.name for column in _first(columns, _MAX_COLUMNS_SHOWN * 3))
    return (
        f"The query failed: {problem}. The table is t, with {names}. Text goes in 'single quotes'."
    )


def _heading(name: str) -> str:
    return _cut(name.replace("* 1.0 /", "/").replace(" (", "("), 80)


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return f"'{' '.join(value.split())}'"
    return "NULL" if value is None else f"{value:.15g}"


def _cut(text: str, max_chars: int) -> str:
    return text if len(text) <= max_chars else f"{text[: max_chars - 1]}…"
