"""Joins a chapter's number to the title printed below it."""

from enum import IntEnum

from library.chapters.marks import read_mark
from library.chapters.paragraph import Heading, Paragraph, ends_sentence
from library.chapters.sizes import Sizes
from library.document import MAX_HEADING_CHARS

_NOT_A_TITLES_START = ("-- ", "—", "–", "[")
_MIN_CHAPTER_CHARS = 2000


class _Likeness(IntEnum):
    TEXT = 0
    SHORT_SENTENCE = 1
    TITLE = 2


def with_titles(
    paragraphs: list[Paragraph], headings: list[Heading], sizes: Sizes
) -> list[Heading]:
    """A book titles nearly all its chapters or none, which tells a title from a short opening."""
    limits = [*(heading.start for heading in headings[1:]), len(paragraphs)]
    below = {
        heading: _likeness(paragraphs, heading.end, limit, sizes)
        for heading, limit in zip(headings, limits, strict=False)
        if (mark := read_mark(heading.title)) and not mark.title
    }
    titles = sum(likeness is _Likeness.TITLE for likeness in below.values())
    possible = sum(map(bool, below.values()))
    if titles < 0.7 * len(below) and possible < max(10, 0.9 * len(below)):
        return headings
    return [
        Heading(f"{h.title} {_bare(paragraphs[h.end].text)}", h.start, h.end + 1)
        if below.get(h)
        else h
        for h in headings
    ]


def _bare(text: str) -> str:
    """Without a rule above it, or the marks of italics around it."""
    return text.strip("-=_ ") if text.startswith(("---", "===")) or text[0] == text[-1] else text


def _likeness(paragraphs: list[Paragraph], index: int, limit: int, sizes: Sizes) -> _Likeness:
    if index + 1 >= limit:
        return _Likeness.TEXT
    paragraph, following = paragraphs[index : index + 2]
    text = _bare(paragraph.text)
    if not paragraph.may_be_heading:
        return _Likeness.TEXT
    if len(text) > MAX_HEADING_CHARS or not any(map(str.isalnum, text)):
        return _Likeness.TEXT
    if text.startswith(_NOT_A_TITLES_START) or text.endswith((",", ":", "：")):
        return _Likeness.TEXT
    if text.isupper() or paragraph.level or (len(text) <= 100 and not ends_sentence(text)):
        return _Likeness.TITLE
    # What reads like a sentence is a title only by its layout, and above a real chapter.
    if sizes.between(index, limit) < _MIN_CHAPTER_CHARS:
        return _Likeness.TEXT
    if following.gap > paragraph.gap and (len(text) <= 100 or following.gap > 1):
        return _Likeness.TITLE
    return _Likeness.SHORT_SENTENCE if len(text) <= 200 else _Likeness.TEXT
