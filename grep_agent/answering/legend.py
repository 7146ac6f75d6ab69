"""A table that says what another's columns mean, as a README often does beside its data.

It leads to that table, and is not shown with it: a small model then wrote no better queries.
"""

from collections.abc import Sequence

from grep_agent.answering.finder import Finder, table_of
from library import Hit
from library.inner import Table, fold

_MOST_ROWS = 200
_MOST_COLUMNS = 4  # a name, a meaning, and perhaps a type and a unit


def explains(legend: Table, table: Table) -> bool:
    """Whether most of its rows start with a header of the table, and most headers have a row."""
    if legend == table or not _may_be_legend(legend):
        return False
    named = {fold(row[0]) for row in legend.rows}
    headers = set(map(fold, filter(None, table.headers)))
    return len(named & headers) * 2 > max(len(named), len(headers))


def explained_by(legend: Table, finder: Finder, hits: Sequence[Hit]) -> Hit | None:
    """A row of its table. Terse headers may share no word with the question, but do with this."""
    if not _may_be_legend(legend):
        return None
    for hit in (*hits, *finder.hits(" ".join(row[0] for row in legend.rows))):
        if (table := table_of(finder.book(hit.work), hit)) and explains(legend, table):
            return hit
    return None


def _may_be_legend(table: Table) -> bool:
    return len(table.rows) <= _MOST_ROWS and len(table.headers) <= _MOST_COLUMNS
