"""Reads RTF as it prints, with tracked changes accepted."""

from pathlib import Path

from library.chapters import Paragraph
from library.formats.prose import in_margin, printed_title
from library.formats.rtf.groups import Reader
from library.formats.rtf.tokens import tokens


def read(path: Path) -> tuple[str, list[Paragraph]]:
    reader = Reader()
    reader.read(tokens(path.read_bytes()))
    paragraphs = reader.body.finish()
    for margin, found in reader.margins.items():
        paragraphs += in_margin(found, margin)
    return printed_title(paragraphs) or reader.title, paragraphs
