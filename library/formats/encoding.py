"""Turns bytes into text."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from library.errors import UnreadableFileError

_COLOUR_CODE = r"\x1b\[[\d;]*[mK]"  # in saved terminal output
_MISTAKEN_FOR_ASCII = ("hz", "utf-7")


def decode(data: bytes) -> str:
    """The text, with `\\n` as its only line end."""
    return _cleaned(data.decode(_encoding(data), "replace"))


def decoded_pieces(path: Path, size: int) -> Iterator[str]:
    """The same text, about `size` bytes at a time."""
    decoder = codecs.getincrementaldecoder(_encoding(path.read_bytes()))("replace")
    held = ""  # half of a line's end, perhaps
    with path.open("rb") as file:
        for left in range(path.stat().st_size, 0, -size):
            text = held + decoder.decode(file.read(size), final=left <= size)
            cut = len(text.rstrip("\r")) if left > size else len(text)
            held = text[cut:]
            yield _cleaned(text[:cut])


def _encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        re.sub(_COLOUR_CODE.encode(), b"", data) if b"\x1b" in data else data,
        max_bytes=max(len(data), 1),
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=_MISTAKEN_FOR_ASCII,
    )["encoding"]
    if not encoding:
        raise UnreadableFileError(
            "It holds binary data, not text; save it as text, HTML, EPUB, DOCX or PDF."
        )
    return encoding


def _cleaned(text: str) -> str:
    if "\x1b" in text:
        text = re.sub(_COLOUR_CODE, "", text)
    for line_end in ("\r\r\n", "\r\n", *"\r\x85\u2028\u2029"):
        text = text.replace(line_end, "\n")
    for mark in "\ufeff\0\x1a":
        text = text.replace(mark, "")
    return text
