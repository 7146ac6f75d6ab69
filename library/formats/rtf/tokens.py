"""Cuts RTF into braces, control words and text."""

import re
from collections.abc import Iterator

from library.formats import limits

# A word with its number, or text that is still in its font's code page.
Token = tuple[str, int | None] | bytes

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|([{}])|((?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(.)",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")


def tokens(data: bytes) -> Iterator[Token]:
    limits.check(data.count(b"{"), limits.MAX_TAGS, "tags")
    position = 0
    while token := _TOKEN.search(data, position):
        word, number, brace, text, sign = token.groups()
        position = token.end()
        if word == b"bin":
            position += max(int(number or 0), 0)
        elif text:
            yield text
        else:
            yield (word or brace or sign).decode("latin-1"), int(number) if number else None


def unescaped(text: bytes) -> bytes:
    return _ESCAPE.sub(lambda code: bytes([int(code[1], 16)]) if code[1] else code[2] or b"", text)
