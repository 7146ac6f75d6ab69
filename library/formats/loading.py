"""Hands a file to its reader, and turns whatever goes wrong into a cause and a remedy."""

import errno
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from library.chapters import Paragraph, build_document
from library.document import Document
from library.errors import UnreadableFileError
from library.formats import limits
from library.formats.detect import HEAD_BYTES, detect_format
from library.formats.unread import PassingFaultError, Reading, awaits_ocr, current, reading

_MAX_REASONS = 10
_MACHINE_FAULTS = (errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOSPC)


class _Reader(Protocol):
    def read(self, path: Path) -> tuple[str, list[Paragraph]]:
        """The title that the file declares, or "", and its paragraphs."""


def load(path: Path, may_ocr: Callable[[], bool]) -> Document:
    with explained(), reading(Reading(may_ocr)) as state:
        document = build_document(*read_file(path), default_title=path.stem)
        return replace(document, unread=_first_few(state.unread))


def read_file(path: Path) -> tuple[str, list[Paragraph]]:
    title, paragraphs = _reader_for(path).read(path)
    if not any(paragraph.printed for paragraph in paragraphs):
        reasons = " ".join(_first_few(current().unread))
        raise UnreadableFileError(reasons or "It holds no text; replace it with a copy that does.")
    return title, paragraphs


def _first_few(reasons: list[str]) -> tuple[str, ...]:
    """A mailbox may have thousands. Those that OCR will come back for must not be lost."""
    kept = sorted(reasons, key=awaits_ocr, reverse=True)[:_MAX_REASONS]
    more = len(reasons) - len(kept)
    return (*kept, f"And {more:,} more of its parts were not read.") if more else tuple(reasons)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except UnreadableFileError:
        raise
    except FileNotFoundError as error:
        raise PassingFaultError("It is gone, or a broken link; restore or remove it.") from error
    except PermissionError as error:
        raise PassingFaultError("Permission to read it is denied; make it readable.") from error
    except MemoryError as error:
        raise PassingFaultError(
            "It does not fit in memory; close other programs, or split it into smaller files."
        ) from error
    except ImportError as error:
        raise PassingFaultError("Its reader is not installed; reinstall grep-agent.") from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _MACHINE_FAULTS:
            raise PassingFaultError(f"Reading it failed ({error.strerror}); try again.") from error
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
        found = detect_format(path, file.read(HEAD_BYTES))
    if found.container == "text":
        limits.check_bytes(status.st_size, limits.MAX_TEXT_BYTES, "for a text file")
    # Imported late, so that a folder of text never pays for the PDF and XML libraries.
    return cast(_Reader, import_module(f"library.formats.{found.reader}"))
