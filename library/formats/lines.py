"""Rejoins the printed lines of a paragraph."""

import re
from functools import cached_property

_ASCII_SPACE = re.compile(r"[ \t\n\r\f\v]+")
_UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff"
    "\ufe30-\ufe6f\uff00-\uff9f\U00020000-\U0003ffff]"
)
_WORD = re.compile(r"[^\W\d_]+")
_HYPHENS = "-\u2010"
_MAX_WORD_CHARS = 40
_FEW = 100


def one_line(text: str) -> str:
    """Collapses ASCII white space. Special spaces inside the text are its own spelling."""
    if "  " in text or not text.isprintable():
        text = _ASCII_SPACE.sub(" ", text)
    return text.strip()


def is_unspaced(char: str) -> bool:
    return char >= "\u0e00" and bool(_UNSPACED.match(char))


class LineJoiner:
    """Knows a document's vocabulary, which says whether a hyphen at a line's end is the word's."""

    def __init__(self, text: str, *, keep_hyphens: bool) -> None:
        self._text = text
        self._keep_hyphens = keep_hyphens
        self._questions = 0

    def join(self, lines: list[str]) -> str:
        """Joins lines that are stripped and not empty."""
        pieces = [lines[0]]
        for line in lines[1:]:
            before = pieces[-1]
            last = before[-1]
            if last in _HYPHENS and before[-2:-1].isalnum() and line[0].isalnum():
                if not self._is_words_own_hyphen(before, line):
                    pieces[-1] = before[:-1]
            elif last != "\u00ad" and (last < "\u0e00" or not _is_unspaced_break(last, line[0])):
                pieces.append(" ")
            pieces.append(line)
        return one_line("".join(pieces))

    def _is_words_own_hyphen(self, before: str, after: str) -> bool:
        head = _WORD.match(before[-2:-_MAX_WORD_CHARS:-1])
        tail = _WORD.match(after)
        if not head or not tail:
            return True
        left, right = head[0][::-1].lower(), tail[0].lower()
        # Most texts ask a few times only, and a search is far cheaper than counting every word.
        self._questions += 1
        if self._keep_hyphens and self._questions <= _FEW and left + right not in self._lowered:
            return True
        hyphenated, solid = f"{left}-{right}" in self._compounds, left + right in self._words
        if hyphenated != solid:
            return hyphenated
        return self._keep_hyphens or (after[0].isupper() and before[-2].islower())

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()

    @cached_property
    def _tokens(self) -> set[str]:
        return set(self._lowered.split())

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(" ".join(self._tokens)))

    @cached_property
    def _compounds(self) -> set[str]:
        hyphenated = " ".join(token for token in self._tokens if "-" in token)
        return set(re.findall(r"(?<![^\W\d_])(?=([^\W\d_]+-[^\W\d_]+))", hyphenated))


def _is_unspaced_break(last: str, first: str) -> bool:
    """Curly quotes and dashes are shared with spaced scripts, so one side is enough."""
    return not first.isascii() and (is_unspaced(last) or is_unspaced(first))
