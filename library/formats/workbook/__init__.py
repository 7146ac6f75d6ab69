"""Reads spreadsheets as they are shown. Each sheet is a chapter, and each row a paragraph."""

from collections.abc import Iterable
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from library.chapters import Paragraph
from library.formats.archive import Archive
from library.formats.sheet import sheet_paragraphs
from library.formats.workbook import ods, xlsx
from library.formats.workbook.cells import Sheet


def read(path: Path) -> tuple[str, list[Paragraph]]:
    with path.open("rb") as file:
        is_zipped = file.read(2) == b"PK" and is_zipfile(file)
    if not is_zipped:
        from library.formats.workbook import xls

        return path.stem, _paragraphs(xls.sheets(path))
    with ZipFile(path) as zip_file:
        archive = Archive(zip_file)
        return path.stem, _paragraphs((ods if "content.xml" in archive else xlsx).sheets(archive))


def _paragraphs(sheets: Iterable[Sheet]) -> list[Paragraph]:
    read = [(s.name, rows) for s in sheets if (rows := sheet_paragraphs(s.rows(), s.name))]
    if len(read) == 1:
        return read[0][1]
    return [p for name, rows in read for p in (Paragraph(name, level=1, place=name), *rows)]
