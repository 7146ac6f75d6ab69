"""A table of plain cells, which a terminal, Markdown and HTML can all show."""

from dataclasses import dataclass

Row = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """The first `labels` columns are words, and the others figures."""

    title: str
    columns: Row
    rows: tuple[Row, ...]
    note: str = ""
    labels: int = 1


def share(count: int, total: int) -> str:
    return f"{count} ({count / total:.1%})" if total else "0"
