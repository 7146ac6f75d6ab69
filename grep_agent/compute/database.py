"""An in-memory SQLite that holds one table, and lets a query do nothing but read it."""

import sqlite3
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import count
from typing import Any

from grep_agent.compute import ComputeError
from grep_agent.compute.columns import Column
from library.fold import fold

FUNCTIONS = (
    *("count", "sum", "avg", "min", "max", "total", "group_concat", "abs", "round"),
    *("length", "lower", "upper", "trim", "substr", "substring", "replace", "instr", "like"),
    *("coalesce", "ifnull", "nullif", "iif", "date", "strftime", "julianday"),
)
_MAX_STEPS = 20_000_000
_STEPS_A_CHECK = 10_000
_MAX_VALUE_BYTES = 1_000_000
_WILDCARDS = str.maketrans({"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"})

_folded = lru_cache(maxsize=4096)(fold)


class _Witnesses:
    """An aggregate that gives the rows behind another: for MAX and MIN, those that win."""

    def __init__(self) -> None:
        self.function = ""
        self.rows: list[tuple[Any, int]] = []

    def step(self, function: str, value: Any, row: int | None) -> None:
        self.function = function
        if value is not None and row is not None:
            self.rows.append(((1, _folded(value)) if isinstance(value, str) else (0, value), row))

    def finalize(self) -> str:
        pick = {"max": max, "min": min}.get(self.function)
        best = pick(value for value, _ in self.rows) if pick and self.rows else None
        return ",".join(str(row) for value, row in self.rows if best in (None, value))


def open_database(columns: Sequence[Column], rows: Iterable[int]) -> sqlite3.Connection:
    """A row's `rowid` is its number in the table, from 1."""
    database = sqlite3.connect(":memory:", cached_statements=0)
    if len(columns) >= database.getlimit(sqlite3.SQLITE_LIMIT_COLUMN):
        database.close()
        raise ComputeError(f"The table has {len(columns):,} columns, too many to query. Read it.")
    database.create_collation("folded", _compare)
    database.create_function("like", 2, _like, deterministic=True)
    database.create_aggregate("witnesses", 3, _Witnesses)  # type: ignore[arg-type]
    kinds = (
        f"{c.name} {'NUMERIC' if c.kind == 'number' else 'TEXT COLLATE folded'}" for c in columns
    )
    database.execute(f"CREATE TABLE t ({', '.join(kinds)})")
    names = ", ".join(column.name for column in columns)
    database.executemany(
        f"INSERT INTO t (rowid, {names}) VALUES (?{', ?' * len(columns)})",
        ((row + 1, *(column.values[row] for column in columns)) for row in rows),
    )
    database.commit()
    checks = count()
    database.set_progress_handler(
        lambda: next(checks) * _STEPS_A_CHECK > _MAX_STEPS, _STEPS_A_CHECK
    )
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
    database.set_authorizer(_authorize)
    return database


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    allowed = (
        action == sqlite3.SQLITE_SELECT
        or (action == sqlite3.SQLITE_READ and not (first or "").startswith(("sqlite_", "pragma_")))
        or (action == sqlite3.SQLITE_FUNCTION and second in (*FUNCTIONS, "witnesses"))
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _compare(left: str, right: str) -> int:
    left, right = _folded(left), _folded(right)
    return (left > right) - (left < right)


def _like(pattern: object, text: object) -> bool | None:
    """SQLite's own ignores the case of ASCII letters only."""
    if pattern is None or text is None:
        return None
    parts = str(pattern).split("_")  # folding drops it, as it marks italics in plain text
    return fnmatchcase(_folded(str(text)), "_".join(map(_folded, parts)).translate(_WILDCARDS))
