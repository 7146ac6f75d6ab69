"""Find the rows that a query's result rests on, by asking each of its SELECTs for them."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from grep_agent.compute.sql import Words, written

_AGGREGATES = ("count", "sum", "total", "avg", "min", "max", "group_concat")
_COMPOUNDS = ("union", "intersect", "except")


def rows_used(database: sqlite3.Connection, query: Words) -> tuple[int, ...]:
    """Counted from 0, with those of the outermost SELECT first."""
    rows = (row for select in _selects(query) for row in _rows_of(database, select))
    return tuple(dict.fromkeys(rows))


def rivals(
    database: sqlite3.Connection, query: Words, values: Sequence[object], used: tuple[int, ...]
) -> tuple[int, ...]:
    """The rows that tie with the winner, where the result names only one of them."""
    if "order" in query and "limit" in query:
        limit = query.index("limit")
        for last_key in (", 1 asc", ", 1 desc"):
            settled = [*query[:limit], last_key, *query[limit:]]
            if set(database.execute(written(settled))) != set(values):
                return rows_used(database, settled)
    is_pick = [name for name, _ in aggregates(query)] in (["max"], ["min"]) and "group" not in query
    names_a_row = "from" in query and "," in query[: query.index("from")]
    return used[1:] if is_pick and names_a_row else ()


def aggregates(words: Words) -> Iterator[tuple[str, Words]]:
    """Each call with its argument, leaving out those of inner SELECTs."""
    for name, inner in pairwise(["", *words]):
        if isinstance(inner, list) and inner[:1] != ["select"]:
            if name in _AGGREGATES and (name == "group_concat" or "," not in inner):
                argument = inner[: inner.index(",")] if "," in inner else inner
                yield str(name), [word for word in argument if word != "distinct"]
            else:
                yield from aggregates(inner)


def _selects(words: Words) -> Iterator[Words]:
    for _, group in groupby(words, lambda word: word in _COMPOUNDS):
        if "select" in (part := list(group)) and "from" in part:
            yield part[part.index("select") :]
    for word in words:
        if isinstance(word, list):
            yield from _selects(word)


def _rows_of(database: sqlite3.Connection, select: Words) -> list[int]:
    calls = [(name, "1" if of in ([], ["*"]) else written(of)) for name, of in aggregates(select)]
    if "group" in select and not calls:
        calls = [("count", "1")]
    ids = [f"{name}.rowid" for name in _names_of_table(select)]
    added = [f"witnesses('{name}', {of}, {row})" for name, of in calls for row in ids] or ids
    if not added:
        return []
    start = select.index("from")
    is_distinct = select[1] == "distinct"
    # With rowid beside them, equal values differ, and a limit would count them all.
    end = select.index("limit") if is_distinct and "limit" in select else len(select)
    traced = f"{written(select[:start])}, {', '.join(added)} {written(select[start:end])}"
    try:
        kept = set(database.execute(written(select))) if end < len(select) else None
        found = database.execute(traced).fetchall()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
            raise
        return []  # it cannot run by itself, so the SELECT around it gives the rows
    lists = (
        each
        for row in found
        if kept is None or row[: -len(added)] in kept
        for each in row[-len(added) :]
    )
    return [int(number) - 1 for each in lists if each for number in str(each).split(",")]


def _names_of_table(select: Words) -> Iterator[str]:
    """A join with itself gives the table several."""
    words = [word for word in select[select.index("from") :] if word != "as"]
    ends = (
        "where",
        "group",
        "order",
        "limit",
        "having",
        "join",
        "inner",
        "left",
        "cross",
        "on",
        ",",
    )
    for before, word, after in zip(words, words[1:], [*words[2:], ","], strict=False):
        if word == "t" and before in ("from", "join", ",") and after != ".":
            yield "t" if after in ends else str(after)
