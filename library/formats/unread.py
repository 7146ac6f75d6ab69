"""Parts of a file that give no text, and the pace of OCR, which may read them later."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from library.errors import UnreadableFileError

WAITING = "OCR has yet to read it. Each command reads a little more; `grep-agent works --ocr`, all."


class PassingFaultError(UnreadableFileError):
    """The cause lies with the machine and not with the file, so it must not be remembered."""


@dataclass(frozen=True)
class Reading:
    """What the readers of one file, and of its attachments, share."""

    may_ocr: Callable[[], bool] = lambda: False  # asked before each page that OCR has not seen
    unread: list[str] = field(default_factory=list)  # each with its cause and remedy
    depth: int = 0  # how many attachments deep


_CURRENT: ContextVar[Reading] = ContextVar("reading")


def current() -> Reading:
    return _CURRENT.get(Reading())


@contextmanager
def reading(state: Reading) -> Iterator[Reading]:
    token = _CURRENT.set(state)
    try:
        yield state
    finally:
        _CURRENT.reset(token)


def awaits_ocr(reason: str) -> bool:
    """Whether reading the file again, with time for OCR, would give more text."""
    return WAITING in reason
