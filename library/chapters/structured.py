"""Chooses chapters among the headings that a format marks as such."""

from collections import Counter

from library.chapters.marks import Kind, read_mark
from library.chapters.paragraph import Heading, Paragraph
from library.chapters.sizes import Sizes
from library.chapters.vocabulary import is_apparatus, is_prologue_or_epilogue

_BOOK_CHAPTERS = 5
_MIN_PART_TEXT_CHARS = 300


def structured_headings(paragraphs: list[Paragraph], sizes: Sizes) -> list[Heading]:
    marked = [i for i, p in enumerate(paragraphs) if p.level and not is_apparatus(p.text)]
    if not marked:
        return []
    marks = {i: read_mark(paragraphs[i].text) for i in marked}
    kinds = {i: mark.kind for i, mark in marks.items() if mark}
    level = _chapter_level({i: paragraphs[i].level for i in marked}, kinds)
    starts = [i for i in marked if paragraphs[i].level <= level]
    numbered = [i for i in starts if i in kinds and kinds[i] != "part"]
    if len(numbered) >= max(_BOOK_CHAPTERS, len(starts) / 2):
        # In a numbered book, what precedes the first number is front matter.
        starts = [
            i for i in starts if i >= numbered[0] or is_prologue_or_epilogue(paragraphs[i].text)
        ]
    headings: list[Heading] = []
    for index, body in zip(starts, sizes.bodies(starts), strict=True):
        title = paragraphs[index].text
        above = marks.get(index - 1) if paragraphs[index - 1].level == level else None
        if above and above.kind != "part" and not above.title and not marks[index]:
            # The number and the title are two headings of the same rank.
            headings.append(Heading(f"{paragraphs[index - 1].text} {title}", index - 1, index + 1))
        elif body >= (
            _MIN_PART_TEXT_CHARS if _is_part(paragraphs[index], level, kinds.get(index)) else 1
        ):
            headings.append(Heading(title, index, index + 1))
    return headings


def _is_part(paragraph: Paragraph, chapter_level: int, kind: str | None) -> bool:
    return paragraph.level < chapter_level and kind == "part"


def _chapter_level(levels: dict[int, int], kinds: dict[int, Kind]) -> int:
    """The rank of headings that say "chapter", else the highest that recurs and is not parts."""
    labelled = Counter(levels[i] for i, kind in kinds.items() if kind == "chapter")
    counts = Counter(levels.values())
    for level, count in labelled.most_common(1):
        if count >= max(2, counts[level] / 2):
            return level
    parts = Counter(levels[i] for i, kind in kinds.items() if kind == "part")
    recurring = sorted(level for level, count in counts.items() if count > 1)
    not_parts = [level for level in recurring if parts[level] * 2 < counts[level]]
    return (not_parts or recurring or [min(counts)])[0]
