"""A document packed for scanning: its folded text in one piece, and its real text beside it."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

from library.document import Block, Document, Section
from library.fold import fold
from library.records import Hit

Part = Literal["folded", "places", "text"]
PARTS: tuple[Part, ...] = ("folded", "places", "text")
_TITLE_PAGE_LINES = 12
_COLUMNS = 4  # of "places": start in the folded text, start in the real text, line, page


@dataclass(frozen=True)
class Outline:
    """What is known of a work without loading its text. Both lists start with chapter 0."""

    title: str
    folded_titles: list[str]  # the title page may spell it otherwise than the metadata
    headings: list[str]
    folded_headings: str  # one a line
    chapter_starts: list[int]  # as paragraph indexes, closed by the number of paragraphs


class Book:
    """A work's paragraphs, indexed from 0 through the whole work. Parts load when first used."""

    def __init__(self, outline: Outline, load: Callable[[Part], bytes]) -> None:
        self.outline = outline
        self.load = load
        self.id = ""
        self.file = ""
        self.scanned = False

    @classmethod
    def pack(cls, document: Document) -> "Book":
        sections = (Section("", document.front), *document.chapters)
        blocks = [block for section in sections for block in section.blocks]
        text = "".join(f"{block.text}\n" for block in blocks)
        real, folded = text.encode(errors="replace"), fold(text).encode()
        places = array("I", _line_starts(folded))
        places.extend(_line_starts(real))
        places.extend([*(block.line or 0 for block in blocks), 0])
        places.extend([*(block.page or 0 for block in blocks), 0])
        headings = [section.title for section in sections]
        starts = [0, *accumulate(len(section.blocks) for section in sections)]
        outline = Outline(
            document.title, _folded_titles(document), headings, fold("\n".join(headings)), starts
        )
        parts: dict[Part, bytes] = {"folded": folded, "places": places.tobytes(), "text": real}
        return cls(outline, parts.__getitem__)

    def unpack(self) -> Document:
        front, *chapters = (
            Section(heading, tuple(map(self.block, self.indexes(number))))
            for number, heading in enumerate(self.outline.headings)
        )
        return Document(self.outline.title, front.blocks, tuple(chapters))

    @cached_property
    def folded(self) -> bytes:
        """UTF-8, each paragraph closed by a line break."""
        return self.load("folded")

    @cached_property
    def _text(self) -> bytes:
        return self.load("text")

    @cached_property
    def _columns(self) -> list[memoryview]:
        places = memoryview(self.load("places")).cast("I")
        rows = len(places) // _COLUMNS
        return [places[column * rows : (column + 1) * rows] for column in range(_COLUMNS)]

    @property
    def folded_starts(self) -> memoryview:
        return self._columns[0]

    @property
    def chapter_count(self) -> int:
        return len(self.outline.headings) - 1

    def indexes(self, chapter: int) -> range:
        return range(*self.outline.chapter_starts[chapter : chapter + 2])

    def folded_span(self, chapter: int) -> tuple[int, int]:
        indexes = self.indexes(chapter)
        return self.folded_starts[indexes.start], self.folded_starts[indexes.stop]

    def index_at(self, folded_offset: int) -> int:
        return bisect_right(self.folded_starts, folded_offset) - 1

    def chapter_of(self, index: int) -> int:
        return bisect_right(self.outline.chapter_starts, index) - 1

    def block(self, index: int) -> Block:
        _, starts, lines, pages = self._columns
        text = self._text[starts[index] : starts[index + 1] - 1].decode()
        return Block(text, lines[index] or None, pages[index] or None)

    def hit(self, index: int, snippet: str) -> Hit:
        chapter, block = self.chapter_of(index), self.block(index)
        paragraph = index - self.indexes(chapter).start + 1
        title, heading = self.outline.title, self.outline.headings[chapter]
        return Hit(
            self.id, title, self.file, chapter, heading, paragraph, snippet, block.line, block.page
        )


def _line_starts(lines: bytes) -> Iterable[int]:
    return accumulate((len(line) + 1 for line in lines.split(b"\n")[:-1]), initial=0)


def _folded_titles(document: Document) -> list[str]:
    title = fold(document.title)
    title_words = set(re.findall(r"\w{4,}", title))
    lines = (
        fold(block.text) for block in document.front[:_TITLE_PAGE_LINES] if len(block.text) < 200
    )
    variants = [line for line in lines if len(title_words & set(re.findall(r"\w+", line))) > 1]
    return list(dict.fromkeys([title, *variants]))
