"""A document's table, whose cells hold paragraphs. It may be data, or only lay out the page."""

from typing import NamedTuple

from library.chapters import Paragraph
from library.formats.grid import Cell, Row, table_paragraphs

_MAX_CELL_CHARS = 1500


class Box(NamedTuple):
    paragraphs: list[Paragraph]
    columns: int = 1
    rows: int = 1
    is_header: bool = False


class BoxRow(NamedTuple):
    boxes: list[Box]
    line: int | None = None


def box_paragraphs(rows: list[BoxRow], caption: str = "") -> list[Paragraph]:
    if _is_layout(rows):
        return [paragraph for row in rows for box in row.boxes for paragraph in box.paragraphs]
    grid = (Row(list(map(_cell, row.boxes)), _is_header(row), row.line) for row in rows)
    return table_paragraphs(grid, caption=caption)


def _is_layout(rows: list[BoxRow]) -> bool:
    filled = [[box.paragraphs for box in row.boxes if box.paragraphs] for row in rows]
    if any(map(_is_header, rows[:1])) and len(rows) > 1:
        return False
    if all(len(cells) < 2 for cells in filled):
        return True
    return any(
        len(rows) == 1
        or any(paragraph.level or paragraph.cells for paragraph in cell)
        or sum(len(paragraph.text) for paragraph in cell) > _MAX_CELL_CHARS
        for cells in filled
        for cell in cells
        if len(cell) > 1
    )


def _is_header(row: BoxRow) -> bool:
    marks = [box.is_header for box in row.boxes if box.paragraphs]
    return bool(marks) and all(marks) and (len(marks) > 1 or all(b.is_header for b in row.boxes))


def _cell(box: Box) -> str | Cell:
    text = ""
    for paragraph in box.paragraphs:
        is_listed = paragraph.kind != "text" and text[-1:].isalnum()
        text += (", " if is_listed else " ") + paragraph.text
    return Cell(text, box.columns, box.rows) if box.columns * box.rows > 1 else text
