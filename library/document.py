"""What a reader makes of a file: a title, and chapters of paragraphs."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Block:
    """One paragraph, on one line, with where it starts in its file."""

    text: str
    line: int | None = None
    page: int | None = None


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
