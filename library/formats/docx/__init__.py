"""Reads Word documents as they print, with tracked changes accepted."""

from pathlib import Path
from zipfile import ZipFile

from library.chapters import Paragraph
from library.formats.archive import Archive
from library.formats.docx.body import Body
from library.formats.office import declared_title, main_part
from library.formats.prose import printed_title


def read(path: Path) -> tuple[str, list[Paragraph]]:
    with ZipFile(path) as zip_file:
        archive = Archive(zip_file)
        paragraphs = Body(archive, main_part(archive, "word/document.xml")).paragraphs()
        return printed_title(paragraphs) or declared_title(archive), paragraphs
