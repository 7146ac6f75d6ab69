"""Divides a reader's paragraphs into a title, front matter and chapters."""

from library.chapters.document_title import opening_title, take_title_heading
from library.chapters.marks import read_mark
from library.chapters.numbered import choose_chapters, mark_paragraphs
from library.chapters.paragraph import Heading, Paragraph
from library.chapters.sizes import Sizes
from library.chapters.structured import structured_headings
from library.chapters.titles import with_titles
from library.chapters.unnumbered import beside_numbered, titled_sections
from library.document import Block, Document, Section

__all__ = ["Paragraph", "build_document"]


def build_document(title: str, paragraphs: list[Paragraph], default_title: str) -> Document:
    """Chapters come from the format's own headings, else from the text."""
    title, paragraphs = take_title_heading(title, paragraphs)
    title = title or opening_title(paragraphs) or default_title
    sizes = Sizes(paragraphs)
    headings = with_titles(paragraphs, structured_headings(paragraphs, sizes), sizes)
    parted, from_text = _headings_in_text(paragraphs)
    # A format may mark only the parts of a book, and leave its chapters as plain lines.
    if (
        len(headings) <= 1 < len(from_text)
        or not headings
        or _says_chapter(from_text) > 2 * len(headings)
    ):
        paragraphs, headings = parted, from_text
    headings = _with_text_below(headings, len(paragraphs))
    if not headings:
        return Document(title, (), (Section("", _blocks(paragraphs)),))
    limits = [*(heading.start for heading in headings[1:]), len(paragraphs)]
    chapters = tuple(
        Section(heading.title, _blocks(paragraphs[heading.end : limit]))
        for heading, limit in zip(headings, limits, strict=True)
    )
    return Document(title, _blocks(paragraphs[: headings[0].start]), chapters)


def _headings_in_text(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], list[Heading]]:
    parted, numbered = mark_paragraphs(paragraphs)
    sizes = Sizes(parted)
    chapters = choose_chapters(numbered, sizes)
    if not chapters:
        return paragraphs, titled_sections(paragraphs, Sizes(paragraphs))
    headings = [Heading(parted[c.index].text, c.index, c.index + 1) for c in chapters]
    headings += beside_numbered(parted, chapters, sizes)
    headings.sort(key=lambda heading: heading.start)
    return parted, with_titles(parted, headings, sizes)


def _says_chapter(headings: list[Heading]) -> int:
    marks = (read_mark(heading.title) for heading in headings)
    return sum(1 for mark in marks if mark and mark.kind == "chapter")


def _with_text_below(headings: list[Heading], limit: int) -> list[Heading]:
    """A heading with nothing under it stays a paragraph."""
    kept: list[Heading] = []
    for heading in reversed(headings):
        if heading.end < limit:
            kept.append(heading)
            limit = heading.start
    return kept[::-1]


def _blocks(paragraphs: list[Paragraph]) -> tuple[Block, ...]:
    return tuple(paragraph.block() for paragraph in paragraphs if paragraph.printed)
