"""What a reader makes of a file: a title, and chapters of paragraphs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["text", "item", "code", "row", "heading"]

# A file controls these, and they are repeated in listings, hits and prompts.
MAX_TITLE_CHARS = 200
MAX_HEADING_CHARS = 400
MAX_SECTION_DEPTH = 6
MAX_LABEL_CHARS = 120  # a place, or a column's header


class Cells(NamedTuple):
    """A row's values under its table's headers. `number` counts the table's rows from 0."""

    headers: tuple[str, ...]
    values: tuple[str, ...]
    number: int


@dataclass(frozen=True, slots=True)
class Block:
    """One paragraph, on one line, with where it starts in its file and the headings above it."""

    text: str
    line: int | None = None
    page: int | None = None
    section: tuple[str, ...] = ()
    place: str | None = None
    ocr: bool = False
    kind: Kind = "text"
    cells: Cells | None = None  # a packed book gives these through `library.tables`


class BlockRun(Block):
    """Plain paragraphs of a large file in one text, each on the line that it starts on."""

    __slots__ = ()

    def blocks(self) -> Iterator[Block]:
        for line, text in enumerate(self.text.split("\n"), self.line or 1):
            if text:
                yield Block(text, line, None, self.section)


@dataclass(frozen=True, slots=True)
class Section:
    """A chapter. Its heading is its title, and is not one of its blocks."""

    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True, slots=True)
class Document:
    """A whole file. `front` is chapter 0, and there is always at least one chapter."""

    title: str
    front: tuple[Block, ...]
    chapters: tuple[Section, ...]
    unread: tuple[str, ...] = ()  # the parts of it that could not be read, each with the remedy


def label(text: str, max_chars: int) -> str:
    """The text on one line with no tab, cut short with an ellipsis if need be."""
    kept = text[: max_chars + 1]
    if not kept.isprintable():
        kept = " ".join(kept.replace("\t", " ").splitlines())
    return kept if len(text) <= max_chars else f"{kept[: max_chars - 1].rstrip()}…"
