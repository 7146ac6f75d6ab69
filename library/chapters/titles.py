"""Joins a chapter's number to the title printed below it."""

from library.chapters.marks import MAX_HEADING_CHARS, read_mark
from library.chapters.paragraph import Heading, Paragraph, ends_sentence
from library.chapters.sizes import Sizes

_RULE = "-=_~* "
_DIALOGUE = ("-", "—", "–")


def with_titles(
    paragraphs: list[Paragraph], headings: list[Heading], sizes: Sizes
) -> list[Heading]:
    """A book titles nearly all of its chapters or none, which tells a title from a short opening."""
    limits = [*(heading.start for heading in headings[1:]), len(paragraphs)]
    below = {
        heading: _title_below(paragraphs, heading.end, limit, sizes)
        for heading, limit in zip(headings, limits, strict=False)
        if (mark := read_mark(heading.title)) and not mark.title
    }
    if sum(map(bool, below.values())) < 0.75 * len(below):
        return headings
    return [
        Heading(f"{h.title} {title}", h.start, h.end + 1) if (title := below.get(h)) else h
        for h in headings
    ]


def _title_below(paragraphs: list[Paragraph], index: int, limit: int, sizes: Sizes) -> str:
    if index + 1 >= limit:
        return ""
    paragraph, following = paragraphs[index : index + 2]
    title = paragraph.text.strip(_RULE) if paragraph.text.startswith(("_", "---", "===")) else ""
    title = title or paragraph.text
    if len(title) > MAX_HEADING_CHARS or title.startswith(_DIALOGUE):
        return ""
    if not any(map(str.isalnum, title)) or title.startswith("[") or title.endswith((",", ":")):
        return ""
    if title.isupper() or paragraph.level or (len(title) <= 100 and not ends_sentence(title)):
        return title
    # What reads like a sentence is a title only by its layout, and above a real chapter.
    set_off = following.gap > paragraph.gap or paragraph.indented or not ends_sentence(title)
    is_brief = len(title) <= 50 and following.gap > 0
    return title if (set_off or is_brief) and sizes.between(index, limit) > 2000 else ""
