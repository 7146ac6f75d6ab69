"""Reads Word and PowerPoint files from before 2007, which office-oxide turns into HTML."""

import re
from pathlib import Path

from office_oxide import Document, OfficeOxideError

from library.chapters import Paragraph
from library.errors import UnreadableFileError
from library.formats import html

# It runs neighbouring lists together, so its numbers would not be the document's.
_NUMBERED_LIST = re.compile(r"<(/?)ol\b[^<>]*>")


def read(path: Path) -> tuple[str, list[Paragraph]]:
    try:
        with Document.open(path) as document:
            page = document.to_html()
    except OfficeOxideError as error:
        raise UnreadableFileError(
            "It is damaged, password-protected or older than Office 97; save it as DOCX or PPTX, "
            "or convert it with LibreOffice: soffice --convert-to pdf FILE."
        ) from error
    title, paragraphs = html.from_text(_NUMBERED_LIST.sub(r"<\1ul>", page))
    return title, [paragraph._replace(line=None) for paragraph in paragraphs]
