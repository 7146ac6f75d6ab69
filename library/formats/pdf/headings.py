"""Finds a PDF's headings: from its bookmarks, or else from the type that they are set in."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from library.chapters import Paragraph
from library.chapters.marks import read_mark
from library.chapters.paragraph import letters_of
from library.formats.outline import Entry, apply_outline
from library.formats.pdf.layout import Printed
from library.formats.pdf.model import LARGER, Font

_MAX_HEADING_CHARS = 120
_NUMBER = re.compile(r"(?:[A-Z]\.)?\d{1,2}(?:\.\d{1,2})*(?=\.? )")
_NO_HEADING = re.compile(r"(?i:fig(ure|\.)|table) ?\d|.*(\. ?){5}|.*[,;]$|.*: \S*\d\S*$")

_Style = tuple[int, bool]


class Bookmark(NamedTuple):
    label: str
    level: int
    page: int


def with_headings(printed: list[Printed], bookmarks: list[Bookmark]) -> list[Paragraph]:
    paragraphs = [paragraph for paragraph, _ in printed]
    styles = _heading_styles(printed)
    entries = list(_entries(paragraphs, bookmarks))
    if len({entry.paragraph for entry in entries}) > 1:
        # Bookmarks tend to leave out a few headings, such as "References".
        levels = {styles[e.paragraph]: e.level for e in entries[::-1] if e.paragraph in styles}
        taken = {entry.paragraph + after for entry in entries for after in (0, 1)}
        entries += [
            Entry(index, levels[style], paragraphs[index].text)
            for index, style in styles.items()
            if style in levels and index not in taken and index > entries[0].paragraph
        ]
        for index, level, label in entries:
            printed_words = paragraphs[index].text if index < len(paragraphs) else ""
            if len(printed_words) <= _MAX_HEADING_CHARS and _is_numbered(printed_words, label):
                paragraphs[index] = paragraphs[index]._replace(level=level)
        return apply_outline(paragraphs, entries)
    ranks = {
        i: (-style[0], not style[1], _depth(paragraphs[i].text)) for i, style in styles.items()
    }
    order = sorted(set(ranks.values()))
    for index, rank in ranks.items():
        paragraphs[index] = paragraphs[index]._replace(level=order.index(rank) + 1)
    return paragraphs


def _is_numbered(printed: str, label: str) -> bool:
    """Whether this is the bookmark's label, with the section's number before it."""
    return bool(printed) and letters_of(printed.partition(" ")[2]) == letters_of(label)


def _depth(heading: str) -> int:
    return number[0].count(".") if (number := _NUMBER.match(heading)) else 0


def _heading_styles(printed: list[Printed]) -> dict[int, _Style]:
    """Short paragraphs in large or bold type, of a style that heads text more than once."""
    sizes: Counter[Font] = Counter()
    for paragraph, font in printed:
        sizes[font] += len(paragraph.text) * (paragraph.kind != "row")
    body = max(sizes, key=sizes.__getitem__, default=Font(0))
    styles = {
        index: (round(font.size), font.bold)
        for index, (paragraph, font) in enumerate(printed)
        if _stands_out(font, body) and _may_be_heading(paragraph, font.size > LARGER * body.size)
    }
    leading: Counter[_Style] = Counter()
    for index, style in styles.items():
        below = next(i for i in range(index + 1, index + 5) if i not in styles or i == index + 4)
        if below < len(printed) and below not in styles:
            paragraph, font = printed[below]
            leading[style] += paragraph.kind != "text" or font.size * LARGER > body.size
    kept = {index: style for index, style in styles.items() if leading[style] > 1}
    largest = max(styles, key=styles.__getitem__, default=0)
    if styles and largest not in kept and largest < 5 and styles[largest][0] > LARGER * body.size:
        kept = {largest: styles[largest]} | kept  # the title
    return kept


def _stands_out(font: Font, body: Font) -> bool:
    is_bolder = font.bold > body.bold and font.size > 0.95 * body.size
    return not font.ocr and (is_bolder or font.size > LARGER * body.size)


def _may_be_heading(paragraph: Paragraph, is_large: bool) -> bool:
    text = paragraph.text
    if paragraph.kind != "text" or len(text) > _MAX_HEADING_CHARS or _NO_HEADING.match(text):
        return False
    is_worded = sum(map(str.isalpha, text)) > max(1, len(text) / 3) or bool(read_mark(text))
    is_sentence = text[0].islower() or (text.endswith(".") and len(text.split()) > 5)
    return is_worded and (is_large or not is_sentence)


def _entries(paragraphs: list[Paragraph], bookmarks: list[Bookmark]) -> Iterator[Entry]:
    """A bookmark leads to its own words on its page, or else to the top of the page."""
    pages = [paragraph.page or 0 for paragraph in paragraphs]
    openings = [letters_of(paragraph.text[:200]) for paragraph in paragraphs] if bookmarks else []
    last = -1
    for bookmark in bookmarks:
        start, end = bisect_left(pages, bookmark.page), bisect_left(pages, bookmark.page + 1)
        label = letters_of(bookmark.label)
        on_page = sorted(range(start, end), key=lambda index: index <= last)
        own_line = (i for i in on_page if _is_same_title(openings[i], label))
        run_in = (
            i for i in on_page if label and openings[i].lstrip("0123456789").startswith(label)
        )
        index = next(own_line, next(run_in, -1))
        if index < 0 and start <= last < end:
            continue  # it would take the place of a heading that was found
        last = index = max(index, start)
        above = read_mark(paragraphs[index - 1].text) if index > start else None
        if (
            above
            and not above.title
            and above.kind != "part"
            and not _NUMBER.match(paragraphs[index].text)
        ):
            index -= 1
        yield Entry(index, bookmark.level, bookmark.label)


def _is_same_title(printed: str, label: str) -> bool:
    """Either may lack the chapter's number."""
    shorter, longer = sorted((printed, label), key=len)
    if len(printed) > 3 and label.startswith(printed):
        return True
    return bool(shorter) and longer.endswith(shorter) and len(longer) - len(shorter) <= 20
