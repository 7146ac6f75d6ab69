"""Divides a reader's paragraphs into a title, front matter and chapters."""

from library.chapters.document_title import opening_title, take_title_heading
from library.chapters.marks import read_mark
from library.chapters.numbered import choose_chapters, mark_paragraphs
from library.chapters.paragraph import Heading, Paragraph
from library.chapters.sections import Trail
from library.chapters.sizes import Sizes
from library.chapters.structured import structured_headings
from library.chapters.titles import with_titles
from library.chapters.unnumbered import beside_numbered, titled_sections
from library.document import MAX_HEADING_CHARS, MAX_TITLE_CHARS, Document, Section, label

__all__ = ["Paragraph", "build_document"]


def build_document(title: str, paragraphs: list[Paragraph], default_title: str) -> Document:
    """Chapters come from the format's own headings, else from the text."""
    paragraphs = [_as_text(p) if len(p.text) > MAX_HEADING_CHARS else p for p in paragraphs]
    top, paragraphs = take_title_heading(title, paragraphs)
    title = label(title or top or opening_title(paragraphs) or default_title, MAX_TITLE_CHARS)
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
    trail = Trail(top)
    if not headings:
        return Document(title, (), (Section("", trail.blocks(paragraphs)),))
    front = trail.blocks(paragraphs[: headings[0].start])
    limits = [*(heading.start for heading in headings[1:]), len(paragraphs)]
    chapters = []
    for heading, limit in zip(headings, limits, strict=True):
        name = label(heading.title, MAX_HEADING_CHARS)
        trail.open_chapter(name, paragraphs[heading.start].level)
        chapters.append(Section(name, trail.blocks(paragraphs[heading.end : limit])))
    return Document(title, front, tuple(chapters))


def _as_text(paragraph: Paragraph) -> Paragraph:
    """What is too long for a heading stays whole as text."""
    return paragraph._replace(level=0) if paragraph.level and paragraph.printed else paragraph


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
