"""Reads a web page that was saved as one file, with its frames."""

from pathlib import Path

from library.chapters import Paragraph
from library.formats import html, mail


def read(path: Path) -> tuple[str, list[Paragraph]]:
    archive = mail.parse(mail.source_of(path))
    parts = (part for part in archive.walk() if part.get_content_type() == "text/html")
    pages = [html.from_text(mail.text_of(part)) for part in parts]
    title = pages[0][0] if pages else ""
    paragraphs = [paragraph._replace(line=None) for _, page in pages for paragraph in page]
    return title or mail.header(archive, "Subject"), paragraphs
