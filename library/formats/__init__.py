"""One reader per file format, behind one function.

The imports are late, because the cache reads `registry` at the start of every command.
"""

from collections.abc import Callable
from pathlib import Path

from library.document import Document

__all__ = ["load_document"]


def load_document(path: Path, may_ocr: Callable[[], bool] = lambda: False) -> Document:
    """Reads a file, or raises `UnreadableFileError` with the cause and the remedy.

    `may_ocr` is asked before each scanned page or picture that OCR has not read before.
    """
    from library.formats.loading import load

    return load(path, may_ocr)
