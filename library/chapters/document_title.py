"""Finds a document's title in its text."""

from library.chapters.marks import read_mark
from library.chapters.paragraph import Paragraph, ends_sentence, letters_of
from library.chapters.unnumbered import looks_like_title
from library.chapters.vocabulary import is_apparatus, is_prologue_or_epilogue

_OPENING_PARAGRAPHS = 50


def take_title_heading(title: str, paragraphs: list[Paragraph]) -> tuple[str, list[Paragraph]]:
    """A first heading that outranks all others stands above the document, and is no chapter."""
    marked = [index for index, paragraph in enumerate(paragraphs) if paragraph.level]
    if not marked or marked[0] > _OPENING_PARAGRAPHS:
        return "", paragraphs
    index, first = marked[0], paragraphs[marked[0]]
    if _names_a_division(first.text) or any(paragraphs[i].level <= first.level for i in marked[1:]):
        return "", paragraphs
    if first.level > 1 and any(ends_sentence(above.text) for above in paragraphs[:index]):
        return "", paragraphs
    is_spare = len(paragraphs) > 1 and letters_of(first.text) in letters_of(title or first.text)
    kept = [] if is_spare else [first._replace(level=0, kind="heading")]
    return first.text, [*paragraphs[:index], *kept, *paragraphs[index + 1 :]]


def opening_title(paragraphs: list[Paragraph]) -> str:
    """The first line, if it plainly is a title. It stays in the text too."""
    if len(paragraphs) < 2 or paragraphs[0].level or not paragraphs[0].may_be_heading:
        return ""
    first, second = (paragraph.text.rstrip("=- ") for paragraph in paragraphs[:2])
    if first.startswith("Title: "):
        return paragraphs[0].first_line.removeprefix("Title: ")
    has_prose = any(ends_sentence(p.text) for p in paragraphs[:_OPENING_PARAGRAPHS])
    if not has_prose or not looks_like_title(first) or _names_a_division(paragraphs[0].first_line):
        return ""
    # An author's name often stands right above a title in capitals.
    is_author = not first.isupper() and second.isupper() and paragraphs[1].gap == 0
    return second if is_author and looks_like_title(second) and not read_mark(second) else first


def _names_a_division(text: str) -> bool:
    if mark := read_mark(text):
        return mark.kind in ("chapter", "part") or mark.number == 1
    return is_apparatus(text) or is_prologue_or_epilogue(text)
