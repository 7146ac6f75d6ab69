"""Reads text in pictures, on this machine, with the `ocr` extra. Each page is read once."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from library.errors import UnreadableFileError
from library.formats import unread

if TYPE_CHECKING:
    from PIL.Image import Image

MISSING = 'install OCR to read it: pip install "grep-agent[ocr]".'
ILLEGIBLE = (
    "OCR cannot make it out, and knows only Latin, Chinese and Japanese writing; "
    "scan it again, or add a text layer with ocrmypdf."
)
MAX_SIDE = 2000  # pixels
_STORE_VERSION = 1


class Box(NamedTuple):
    """A stretch of one line. `y` grows downwards."""

    text: str
    left: float
    right: float
    y: float
    height: float


def is_installed() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


def recognise(identity: str, picture: Callable[[], "Image"]) -> list[Box]:
    """The text of the picture that `identity` stands for, or an error that says what to do."""
    from library.cache import cache_folder, make_private_folder

    if not is_installed():
        raise UnreadableFileError(MISSING)
    key = hashlib.sha256(ascii((_STORE_VERSION, identity)).encode()).hexdigest()
    entry = Path(cache_folder("ocr"), key)
    try:
        boxes = json.loads(entry.read_bytes())
    except (OSError, ValueError):
        if not unread.current().may_ocr():
            raise UnreadableFileError(unread.WAITING) from None
        from library.formats.ocr.engine import boxes_in

        boxes = boxes_in(picture())
        with contextlib.suppress(OSError):
            make_private_folder(entry.parent)
            entry.write_text(json.dumps(boxes), "ascii")
    if boxes is None:
        raise UnreadableFileError(ILLEGIBLE)
    return [Box(*box) for box in boxes]


def report(reasons: Sequence[tuple[int, str]], page_count: int) -> None:
    """Notes the pages that were not read, with one sentence for each reason."""
    for reason in dict.fromkeys(reason for _, reason in reasons):
        pages = [page for page, cause in reasons if cause == reason]
        listed = ", ".join(map(str, pages[:8])) + f" and {len(pages) - 8:,} more" * (len(pages) > 8)
        subject = f"Page {listed} has" if len(pages) == 1 else f"Pages {listed} have"
        subject = "It has" if len(pages) == page_count else subject
        unread.current().unread.append(f"{subject} no text layer, as in a scan; {reason}")
