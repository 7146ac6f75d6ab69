"""Excel's binary format, through xlrd."""

import io
from collections.abc import Iterator
from pathlib import Path

import xlrd

from library.errors import UnreadableFileError
from library.formats.workbook.cells import Sheet
from library.formats.workbook.shown import number_format, shown


def sheets(path: Path) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=path.read_bytes(),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableFileError(
                "It is password-protected; save a copy with no password."
            ) from error
        raise
    codes = {key: entry.format_str or "" for key, entry in book.format_map.items()}
    for index in range(book.nsheets):
        source = book.sheet_by_index(index)
        sheet = Sheet(source.name, is_hidden=bool(source.visibility))
        for row in range(source.nrows):
            for column, cell in enumerate(source.row(row)):
                if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    continue
                style = book.xf_list[cell.xf_index]
                if not book.font_list[style.font_index].struck_out:
                    code = number_format(style.format_key, codes)
                    sheet.put(row, column, _text(cell, code, from_1904=bool(book.datemode)))
        for top, bottom, left, right in source.merged_cells:
            sheet.merge(top, left, bottom - top, right - left)
        book.unload_sheet(index)
        yield sheet


def _text(cell: xlrd.sheet.Cell, code: str, *, from_1904: bool) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return shown(float(cell.value), code, from_1904=from_1904)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return str(cell.value)
