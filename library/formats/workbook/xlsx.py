"""Excel's XML format, read within the limits on every archive."""

import re
from collections.abc import Iterator
from functools import lru_cache

from library.errors import UnreadableFileError
from library.formats.archive import Archive, Element, resolve
from library.formats.inline import raised
from library.formats.workbook.cells import Sheet
from library.formats.workbook.shown import number_format, shown

_WORKBOOK = "xl/workbook.xml"
_ESCAPE = re.compile(r"_x(00[0-9A-F]{2})_")


def sheets(archive: Archive) -> Iterator[Sheet]:
    if "xl/workbook.bin" in archive:
        raise UnreadableFileError("It is a binary workbook (XLSB); save it as XLSX.")
    workbook = archive.xml(_WORKBOOK)
    relations = list(archive.xml("xl/_rels/workbook.xml.rels"))
    parts = {r.get("Id"): resolve(_WORKBOOK, r.get("Target", "")) for r in relations}
    kinds = {r.get("Type", "").rpartition("/")[2]: parts[r.get("Id")] for r in relations}
    strings = kinds.get("sharedStrings", "xl/sharedStrings.xml")
    styles = kinds.get("styles", "xl/styles.xml")
    values = _Values(
        list(map(_rich_text, archive.xml(strings))) if strings in archive else [],
        _codes(archive.xml(styles)) if styles in archive else [],
        any(p.get("date1904") in ("1", "true") for p in workbook.iterfind("{*}workbookPr")),
    )
    for entry in workbook.iterfind("{*}sheets/{*}sheet"):
        part = next(parts[str(value)] for key, value in entry.items() if str(key).endswith("}id"))
        sheet = Sheet(entry.get("name", ""), is_hidden=entry.get("state", "visible") != "visible")
        _fill(sheet, archive.xml(part), values)
        yield sheet


class _Values:
    def __init__(self, strings: list[str], codes: list[str | None], from_1904: bool) -> None:
        self._strings, self._codes, self._from_1904 = strings, codes, from_1904

    def of(self, cell: Element) -> str:
        kind, style = cell.get("t", "n"), int(cell.get("s", "0"))
        code = self._codes[style] if style < len(self._codes) else ""
        if code is None or not len(cell):
            return ""
        if kind == "inlineStr":
            return "".join(map(_rich_text, cell.iterfind("{*}is")))
        value = cell.findtext("{*}v")
        if not value:
            # A program that writes formulas may leave their results for Excel to work out.
            formula = cell.findtext("{*}f") if kind == "n" else None
            return f"={formula}" if formula else ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE"
        if kind == "n":
            return shown(float(value), code, from_1904=self._from_1904)
        return value.removesuffix("Z").removesuffix("T00:00:00") if kind == "d" else value


def _fill(sheet: Sheet, root: Element, values: _Values) -> None:
    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number, column = int(row.get("r", number + 1)), -1
        for cell in row.iterfind("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = _column(letters) if letters else column + 1
            sheet.put(number - 1, column, values.of(cell))
    for merge in root.iterfind("{*}mergeCells/{*}mergeCell"):
        if corners := re.fullmatch(r"([A-Z]+)(\d+):([A-Z]+)(\d+)", merge.get("ref", "")):
            top, left = int(corners[2]) - 1, _column(corners[1])
            sheet.merge(top, left, int(corners[4]) - top, _column(corners[3]) + 1 - left)


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((int(c, 36) - 9) * 26**power for power, c in enumerate(letters[:4][::-1])) - 1


def _codes(styles: Element) -> list[str | None]:
    """Each cell style's number format, or None if it strikes its text out."""
    declared = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {int(f.get("numFmtId", "0")): f.get("formatCode", "") for f in declared}
    struck = {str(n) for n, f in enumerate(styles.iterfind("{*}fonts/{*}font")) if _is_struck(f)}
    return [
        None if xf.get("fontId") in struck else number_format(int(xf.get("numFmtId", "0")), codes)
        for xf in styles.iterfind("{*}cellXfs/{*}xf")
    ]


def _is_struck(font: Element) -> bool:
    return any(s.get("val") not in ("0", "false") for s in font.iterfind("{*}strike"))


def _rich_text(string: Element) -> str:
    text = string.findtext("{*}t") or ""
    for run in string.iterfind("{*}r"):
        if not any(map(_is_struck, run.iterfind("{*}rPr"))):
            piece = run.findtext("{*}t") or ""
            is_raised = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
            text += raised(piece, text) if is_raised else piece
    return _ESCAPE.sub(lambda code: max(chr(int(code[1], 16)), " "), text)
