"""Turns bytes into text."""

import re

from library.errors import UnreadableFileError

_COLOUR_CODES = re.compile(rb"\x1b\[[\d;]*[mK]")  # in saved terminal output
_MISTAKEN_FOR_ASCII = ("hz", "utf-7")


def decode(data: bytes) -> str:
    """The text, with `\\n` as its only line end."""
    import chardet

    data = _COLOUR_CODES.sub(b"", data)
    encoding = chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=_MISTAKEN_FOR_ASCII,
    )["encoding"]
    if not encoding:
        raise UnreadableFileError(
            "It holds binary data, not text; save it as text, HTML, EPUB, DOCX or PDF."
        )
    text = data.decode(encoding, "replace")
    del data
    for line_end in ("\r\r\n", "\r\n", *"\r\x85\u2028\u2029"):
        text = text.replace(line_end, "\n")
    for mark in "\ufeff\0\x1a":
        text = text.replace(mark, "")
    return text
