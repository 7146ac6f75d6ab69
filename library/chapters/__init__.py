"""Divides a reader's paragraphs into a title, front matter and chapters."""

from library.chapters.marks import read_mark
from library.chapters.numbered import choose_chapters, mark_paragraphs
from library.chapters.paragraph import Heading, Paragraph, letters_of
from library.chapters.sizes import Sizes
from library.chapters.structured import structured_headings
from library.chapters.titles import with_titles
from library.chapters.unnumbered import beside_numbered, titled_sections
from library.document import Block, Document, Section

__all__ = ["Paragraph", "build_document"]


def build_document(title: str, paragraphs: list[Paragraph]) -> Document:
    """Chapters come from the format's own headings, else from the text."""
    title, paragraphs = _take_title_heading(title, paragraphs)
    sizes = Sizes(paragraphs)
    headings = with_titles(paragraphs, structured_headings(paragraphs, sizes), sizes)
    if len(headings) < 2:
        parted, from_text = _headings_in_text(paragraphs)
        if len(from_text) > len(headings):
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


def _take_title_heading(title: str, paragraphs: list[Paragraph]) -> tuple[str, list[Paragraph]]:
    """A first heading that outranks all others names the document, and is no chapter."""
    marked = [index for index, paragraph in enumerate(paragraphs) if paragraph.level]
    if not marked or marked[0] > 10 or len(paragraphs) == 1:
        return title, paragraphs
    index, first = marked[0], paragraphs[marked[0]]
    mark = read_mark(first.text)
    if (mark and mark.label) or any(paragraphs[i].level <= first.level for i in marked[1:]):
        return title, paragraphs
    title = title or first.text
    kept = [] if letters_of(first.text) in letters_of(title) else [first._replace(level=0)]
    return title, [*paragraphs[:index], *kept, *paragraphs[index + 1 :]]


def _headings_in_text(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], list[Heading]]:
    parted, numbered = mark_paragraphs(paragraphs)
    sizes = Sizes(parted)
    chapters = choose_chapters(numbered, sizes)
    if not chapters:
        return paragraphs, titled_sections(paragraphs, Sizes(paragraphs))
    headings = [Heading(parted[c.index].text, c.index, c.index + 1) for c in chapters]
    headings = with_titles(parted, headings, sizes) + beside_numbered(parted, chapters, sizes)
    return parted, sorted(headings, key=lambda heading: heading.start)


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
