"""One reader per file format, behind one function."""

from pathlib import Path

from library.chapters import build_document
from library.document import Document
from library.errors import UnreadableFileError
from library.formats import text

__all__ = ["load_document"]


def load_document(path: Path) -> Document:
    """Reads a file, or raises `UnreadableFileError` with the cause and the remedy."""
    try:
        title, paragraphs = text.read(path.read_bytes())
    except OSError as error:
        raise UnreadableFileError("It cannot be opened; check its permissions.") from error
    if not paragraphs:
        raise UnreadableFileError("It holds no text; replace it with a complete copy.")
    return build_document(title or path.stem, paragraphs)
