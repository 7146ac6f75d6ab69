"""Marks as headings the places that a book's own table of contents points to."""

from collections.abc import Iterable
from typing import NamedTuple

from library.chapters import Paragraph
from library.chapters.marks import read_mark
from library.chapters.paragraph import letters_of

_MAX_HEADING_PARAGRAPHS = 3


class Entry(NamedTuple):
    paragraph: int
    level: int
    label: str


def apply_outline(paragraphs: list[Paragraph], entries: Iterable[Entry]) -> list[Paragraph]:
    """The outline's ranks replace any others. An outline of one entry says nothing."""
    # A part and its first chapter may point to the same place; the chapter, listed last, wins.
    places = {e.paragraph: e for e in entries if e.label and e.paragraph < len(paragraphs)}
    if len(places) < 2:
        return paragraphs
    marked: list[Paragraph] = []
    index = 0
    while index < len(paragraphs):
        printed: list[str] = []
        if entry := places.get(index):
            printed = _printed_heading(paragraphs, entry, places)
            title = " ".join(printed)
            title = entry.label if _says_more(entry.label, title) else title
            at = paragraphs[index]
            heading = Paragraph(title, page=at.page, place=at.place, ocr=at.ocr, level=entry.level)
            marked.append(heading._replace(printed=bool(printed)))
        if not printed:
            marked.append(paragraphs[index]._replace(level=0))
        index += len(printed) or 1
    return marked


def _says_more(label: str, printed: str) -> bool:
    return letters_of(printed) in letters_of(label)


def _printed_heading(
    paragraphs: list[Paragraph], entry: Entry, places: dict[int, Entry]
) -> list[str]:
    texts: list[str] = []
    end = min(len(paragraphs), entry.paragraph + _MAX_HEADING_PARAGRAPHS)
    for index in range(entry.paragraph, end):
        paragraph = paragraphs[index]
        if texts and index in places:
            break
        mark = read_mark(" ".join(texts))
        wants_more = not texts or (mark and not mark.title)
        own_mark = not texts and read_mark(paragraph.text)
        is_heading = paragraph.level or (own_mark and (own_mark.label or not own_mark.title))
        if not (wants_more and is_heading) and not _says_more(entry.label, paragraph.text):
            break
        texts.append(paragraph.text)
    return texts
