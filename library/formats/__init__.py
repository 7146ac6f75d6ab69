"""One reader per file format, behind one function."""

import stat
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from library.chapters import Paragraph, build_document
from library.document import Document
from library.errors import UnreadableFileError
from library.formats import limits
from library.formats.detect import HEAD_BYTES, detect_format

__all__ = ["load_document"]


class _Reader(Protocol):
    def read(self, path: Path) -> tuple[str, list[Paragraph]]:
        """The title that the file declares, or "", and its paragraphs."""


def load_document(path: Path) -> Document:
    """Reads a file, or raises `UnreadableFileError` with the cause and the remedy."""
    try:
        title, paragraphs = _reader_for(path).read(path)
        if not any(paragraph.printed for paragraph in paragraphs):
            raise UnreadableFileError("It holds no text; replace it with a copy that does.")
        return build_document(title, paragraphs, default_title=path.stem)
    except UnreadableFileError:
        raise
    except FileNotFoundError as error:
        raise UnreadableFileError("It is gone, or a broken link; restore or remove it.") from error
    except PermissionError as error:
        raise UnreadableFileError("Permission to read it is denied; make it readable.") from error
    except MemoryError as error:
        raise UnreadableFileError(
            "It does not fit in memory; split it into smaller files."
        ) from error
    except ImportError as error:
        raise UnreadableFileError("Its reader is not installed; reinstall grep-agent.") from error
    except Exception as error:
        # Parsers fail on damaged input in too many ways to list, and one file must not stop others.
        raise UnreadableFileError("It is damaged; replace it with a complete copy.") from error


def _reader_for(path: Path) -> _Reader:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableFileError("It is not a regular file; move it out of the folder.")
    if not status.st_size:
        raise UnreadableFileError("It is empty; replace it with a complete copy.")
    limits.check_bytes(status.st_size, limits.MAX_FILE_BYTES, "for a file")
    with path.open("rb") as file:
        name = detect_format(path, file.read(HEAD_BYTES))
    if name in ("text", "markdown", "html"):
        limits.check_bytes(status.st_size, limits.MAX_TEXT_BYTES, "for a text file")
    # Imported late, so that a folder of text never pays for the PDF and XML libraries.
    return cast(_Reader, import_module(f"library.formats.{name}"))
