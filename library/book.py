"""A document packed for scanning: its folded text in one piece, and its real text beside it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

from library.document import Block, Cells, Document, Kind, Section
from library.fold import fold
from library.packing import COLUMNS, PARTS, Packer, Part
from library.records import Hit
from library.tables import tables_of

__all__ = ["PARTS", "Book", "Outline", "Part"]

_TITLE_PAGE_LINES = 12


@dataclass(frozen=True)
class Outline:
    """What is known of a work without loading its text. Both lists start with chapter 0."""

    title: str
    folded_titles: list[str]  # the title page may spell it otherwise than the metadata
    headings: list[str]
    folded_headings: str  # one a line
    chapter_starts: list[int]  # as paragraph indexes, closed by the number of paragraphs
    unread: list[str] = field(default_factory=list)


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
        packer = Packer()
        starts = [0, packer.add(document.front), *(packer.add(c.blocks) for c in document.chapters)]
        headings = ["", *(chapter.title for chapter in document.chapters)]
        titles, folded = _folded_titles(document), fold("\n".join(headings))
        outline = Outline(document.title, titles, headings, folded, starts, list(document.unread))
        del document  # the folded text then takes its place in memory
        return cls(outline, packer.finish().__getitem__)

    def unpack(self) -> Document:
        blocks = list(map(self.block, range(self.outline.chapter_starts[-1])))
        for table in tables_of(self):
            for number, (index, row) in enumerate(zip(table.indexes, table.rows, strict=True)):
                blocks[index] = replace(blocks[index], cells=Cells(table.headers, row, number))
        front, *chapters = (
            Section(heading, tuple(blocks[index] for index in self.indexes(number)))
            for number, heading in enumerate(self.outline.headings)
        )
        return Document(self.outline.title, front.blocks, tuple(chapters), (*self.outline.unread,))

    @cached_property
    def folded(self) -> bytes:
        """UTF-8, each paragraph closed by a line break."""
        return self.load("folded")

    @cached_property
    def _text(self) -> bytes:
        return self.load("text")

    @cached_property
    def _places(self) -> bytes:
        return self.load("places")

    @cached_property
    def _columns(self) -> list[memoryview]:
        size = (self.outline.chapter_starts[-1] + 1) * 4
        places = memoryview(self._places)
        return [places[n * size : (n + 1) * size].cast("I") for n in range(len(COLUMNS))]

    def _label(self, column: int, index: int) -> tuple[str, ...]:
        offsets = self._columns[column]
        start = offsets.nbytes * len(COLUMNS) + offsets[index]
        fields = self._places[start : self._places.index(b"\n", start)].decode()
        return tuple(fields.split("\t")) if fields else ()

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

    def text(self, index: int) -> str:
        starts = self._columns[1]
        return self._text[starts[index] : starts[index + 1] - 1].decode()

    def section(self, index: int) -> tuple[str, ...]:
        """The headings above a paragraph, outermost first. Loads no text."""
        return self._label(4, index)

    def kind(self, index: int) -> Kind:
        return cast(Kind, self._label(5, index)[0])

    def sections(self) -> Iterator[tuple[range, tuple[str, ...]]]:
        """Each run of paragraphs that share their headings. Loads no text."""
        offsets, start, count = self._columns[4], 0, self.outline.chapter_starts[-1]
        while start < count:
            stop = bisect_right(offsets, offsets[start], start, count)
            yield range(start, stop), self.section(start)
            start = stop

    def block(self, index: int) -> Block:
        line, page = self._columns[2][index] or None, self._columns[3][index] or None
        kind, ocr, place = self._label(5, index)
        text, section = self.text(index), self.section(index)
        return Block(text, line, page, section, place or None, bool(ocr), cast(Kind, kind))

    def hit(self, index: int, snippet: str) -> Hit:
        chapter, block = self.chapter_of(index), self.block(index)
        return Hit(
            work=self.id,
            title=self.outline.title,
            file=self.file,
            chapter=chapter,
            chapter_title=self.outline.headings[chapter],
            paragraph=index - self.indexes(chapter).start + 1,
            snippet=snippet,
            line=block.line,
            page=block.page,
            section=block.section,
            place=block.place,
            ocr=block.ocr,
        )


def _folded_titles(document: Document) -> list[str]:
    title = fold(document.title)
    title_words = set(re.findall(r"\w{4,}", title))
    lines = (
        fold(block.text) for block in document.front[:_TITLE_PAGE_LINES] if len(block.text) < 200
    )
    variants = [line for line in lines if len(title_words & set(re.findall(r"\w+", line))) > 1]
    return list(dict.fromkeys([title, *variants]))
