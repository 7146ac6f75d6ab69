"""Parts a sheet into its tables and the notes around them. A CSV file is one sheet."""

from collections.abc import Iterable, Iterator

from library.chapters import Paragraph
from library.formats.grid import Cell, Row, table_paragraphs
from library.formats.headers import is_amount
from library.formats.lines import one_line

_SAMPLE_ROWS = 8


def sheet_paragraphs(rows: Iterable[Row], name: str = "") -> list[Paragraph]:
    """Empty rows must be among `rows`: a table can only end at one."""
    tables: list[list[Row]] = []
    notes: list[Row] = []  # they head the next table, or follow the last
    for run in _runs(rows):
        if _is_remark(run, tables[-1] if tables else []):
            notes += run
            continue
        if not tables or _begins_table(run, tables[-1]):
            tables.append([])
        tables[-1] += [*notes, *run]
        notes = []
    if not tables:
        tables, notes = [notes], []
    paragraphs = [p for rows in tables for p in table_paragraphs(rows, caption=name, is_data=True)]
    return paragraphs + [
        Paragraph(one_line(text), row.line, place=row.place, section=(name,))
        for row in notes
        for text in _filled(row).values()
    ]


def _runs(rows: Iterable[Row]) -> Iterator[list[Row]]:
    run: list[Row] = []
    for row in rows:
        if any(isinstance(cell, Cell) or cell.strip() for cell in row.cells):
            run.append(row)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _filled(row: Row) -> dict[int, str]:
    texts = (cell.text if isinstance(cell, Cell) else cell for cell in row.cells)
    return {column: text.strip() for column, text in enumerate(texts) if text.strip()}


def _width(rows: list[Row]) -> int:
    return max(len(_filled(row)) for row in rows[-_SAMPLE_ROWS:])


def _is_remark(run: list[Row], table: list[Row]) -> bool:
    """Lone texts, and the lines of names and values above a sheet's first table."""
    if table and _width(table) < 3:
        return False
    return all(len(_filled(row)) < (2 if table else 3) for row in run[:_SAMPLE_ROWS]) and (
        len(run) <= _SAMPLE_ROWS
    )


def _begins_table(run: list[Row], table: list[Row]) -> bool:
    """Whether a row of names stands above numbers, where the table so far had numbers."""
    wide = [cells for row in run[:_SAMPLE_ROWS] if len(cells := _filled(row)) > 1]
    if len(wide) < 2 or any(map(is_amount, wide[0].values())):
        return False
    last = _filled(table[-1])
    numeric = [column for column, text in last.items() if is_amount(text)]
    names = [text for column, text in wide[0].items() if column in numeric]
    is_reshaped = len(wide[0]) > _width(table) or len(wide[0]) == len(wide[1]) < len(last) - 1
    is_named = any(len(name) > 3 or name.isalpha() for name in names) and len(wide[0]) >= len(last)
    return (is_named or is_reshaped) and any(map(is_amount, wide[1].values()))
