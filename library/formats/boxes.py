"""A document's table, whose cells hold paragraphs. It may be data, or only lay out the page."""

from typing import NamedTuple

from library.chapters import Paragraph
from library.formats.grid import Cell, Row, table_paragraphs

_MAX_CELL_CHARS = 1500


class Box(NamedTuple):
    """With no columns, it is more of the cell on its left; with no rows, of the cell above."""

    paragraphs: list[Paragraph]
    columns: int = 1
    rows: int = 1
    is_header: bool = False


class BoxRow(NamedTuple):
    boxes: list[Box]
    line: int | None = None


def box_paragraphs(rows: list[BoxRow], caption: str = "") -> list[Paragraph]:
    _join_continued(rows)
    if _is_layout(rows):
        return [paragraph for row in rows for box in row.boxes for paragraph in box.paragraphs]
    grid = (Row(list(map(_cell, row.boxes)), _is_header(row), row.line) for row in rows)
    return table_paragraphs(grid, caption=caption)


def _join_continued(rows: list[BoxRow]) -> None:
    above: dict[int, tuple[list[Box], int]] = {}  # by column: a row's boxes, and a place in them
    for row in rows:
        boxes, column = row.boxes, 0
        listed, boxes[:] = list(boxes), []
        for box in listed:
            if not box.rows and column in above:
                owner, place = above[column]
                owner[place] = owner[place]._replace(rows=owner[place].rows + bool(box.columns))
                owner[place].paragraphs.extend(box.paragraphs)
            elif not box.columns and boxes:
                boxes[-1] = boxes[-1]._replace(columns=boxes[-1].columns + 1)
                boxes[-1].paragraphs.extend(box.paragraphs)
            elif box.rows or box.columns:
                above[column] = boxes, len(boxes)
                boxes.append(box._replace(columns=box.columns or 1, rows=box.rows or 1))
            column += box.columns or 1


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
    marks = [b.is_header or b.paragraphs[0].is_bold for b in row.boxes if b.paragraphs]
    return bool(marks) and all(marks) and (len(marks) > 1 or all(b.is_header for b in row.boxes))


def _cell(box: Box) -> str | Cell:
    text = ""
    for paragraph in box.paragraphs:
        is_listed = paragraph.kind != "text" and text[-1:].isalnum()
        text += (", " if is_listed else " ") + paragraph.text
    return Cell(text, box.columns, box.rows) if box.columns * box.rows > 1 else text
