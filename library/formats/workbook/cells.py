"""A sheet's cells by position, as every kind of workbook gives them."""

from collections import defaultdict
from collections.abc import Iterator

from library.document import label
from library.formats import limits
from library.formats.grid import MAX_CELLS, MAX_COLUMNS, Cell, Row

_MAX_NAME_CHARS = 80


class Sheet:
    """Rows and columns count from 0."""

    def __init__(self, name: str, *, is_hidden: bool) -> None:
        self.name = (label(name, _MAX_NAME_CHARS).strip() or "Sheet") + " (hidden)" * is_hidden
        self._rows: defaultdict[int, dict[int, str | Cell | None]] = defaultdict(dict)
        self._count = 0

    def put(self, row: int, column: int, text: str) -> None:
        if text:
            self._count_cells(1, column)
            self._rows[row][column] = text

    def merge(self, row: int, column: int, rows: int, columns: int) -> None:
        """Call it after `put`."""
        if text := self._rows.get(row, {}).get(column):
            self._count_cells(rows * columns, column + columns - 1)
            # Rows that hold nothing else would only repeat it.
            covered = [r for r in range(row, row + rows) if r in self._rows]
            for number in covered:
                self._rows[number].update(dict.fromkeys(range(column, column + columns)))
                self._rows[number][column] = Cell(text, columns) if isinstance(text, str) else text

    def rows(self) -> Iterator[Row]:
        previous = count = 0
        for number, cells in sorted(self._rows.items()):
            if number > previous + 1:
                yield Row(())
            previous, count = number, count + max(cells) + 1
            limits.check(count, MAX_CELLS, "cells")
            listed = (cells.get(column, "") for column in range(max(cells) + 1))
            place = f"{self.name}, row {number + 1}"
            yield Row([cell for cell in listed if cell is not None], place=place)

    def _count_cells(self, count: int, last_column: int) -> None:
        self._count += count
        limits.check(self._count, MAX_CELLS, "cells")
        limits.check(last_column + 1, MAX_COLUMNS, "columns")
        limits.check(len(self._rows), limits.MAX_LINES, "rows")
