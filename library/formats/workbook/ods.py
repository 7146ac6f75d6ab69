"""OpenDocument spreadsheets, which store each cell as it is shown."""

from collections.abc import Iterator

from library.formats import limits
from library.formats.archive import Archive, Element
from library.formats.grid import MAX_CELLS
from library.formats.office import open_document
from library.formats.workbook.cells import Sheet

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_VALUES = ("value", "date-value", "time-value", "boolean-value", "string-value")
_SPACES = ("}s", "}tab", "}line-break")


def sheets(archive: Archive) -> Iterator[Sheet]:
    content = open_document(archive)
    hidden = {
        name
        for style in content.iterfind("{*}automatic-styles/{*}style")
        if any(properties.get(f"{_TABLE}display") == "false" for properties in style)
        for key, name in style.items()
        if str(key).endswith("}name")
    }
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        name, style = table.get(f"{_TABLE}name", ""), table.get(f"{_TABLE}style-name")
        yield _filled(Sheet(name, is_hidden=style in hidden), table)


def _filled(sheet: Sheet, table: Element) -> Sheet:
    merges = []
    top = count = 0
    for row in table.iter("{*}table-row"):
        height, left = _count(row, "rows-repeated"), 0
        for cell in row:
            width = _count(cell, "columns-repeated")
            if str(cell.tag).endswith("}table-cell") and (text := _shown(cell)):
                count += height * width
                limits.check(count, MAX_CELLS, "cells")
                for offset in range(height * width):
                    sheet.put(top + offset // width, left + offset % width, text)
                spans = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if spans != (1, 1):
                    merges.append((top, left, *spans))
            left += width
        top += height
    for merge in merges:
        sheet.merge(*merge)
    return sheet


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", "1")), 1)


def _shown(cell: Element) -> str:
    text = " ".join(map(_text, cell.iterfind("{*}p")))
    if text.strip("#"):  # a column that is too narrow shows ###
        return text
    return next(filter(None, (cell.get(_OFFICE + name) for name in _VALUES)), text)


def _text(element: Element) -> str:
    own = " " if str(element.tag).endswith(_SPACES) else element.text or ""
    return own + "".join(_text(child) + (child.tail or "") for child in element)
