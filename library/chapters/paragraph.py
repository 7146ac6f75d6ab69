"""What every reader hands to the chapter finder."""

from dataclasses import dataclass
from typing import NamedTuple

from library.document import Block, Cells, Kind

NO_SECTION = ("",)  # as a paragraph's own: it stands under no heading
SENTENCE_ENDS = ".!?…。！？؟।۔"
_CLOSING_MARKS = "\"'»«”“’›)]」』）_*> \u00a0\u202f"


class Paragraph(NamedTuple):
    """A block, with the clues of layout that tell a heading from text."""

    text: str
    line: int | None = None
    page: int | None = None
    first_break: int = 0  # where its first printed line ends in `text`; 0 for a single line
    gap: int = 1  # blank lines above it
    indented: bool = False
    level: int = 0  # its rank as a heading in the format's own structure; 0 for text
    printed: bool = True  # False for a heading that only the table of contents gives
    section: tuple[str, ...] = ()  # headings of its own, below those that `level` gives
    place: str | None = None
    ocr: bool = False
    kind: Kind = "text"  # a `level` makes it a heading
    cells: Cells | None = None
    is_bold: bool = False  # all of it; in plain text, underlined

    @property
    def first_line(self) -> str:
        return self.text[: self.first_break or None]

    @property
    def may_be_heading(self) -> bool:
        return bool(self.level) or self.kind in ("text", "heading")

    def block(self, section: tuple[str, ...]) -> Block:
        kind = "heading" if self.level else self.kind
        where = (self.line, self.page, section, self.place)
        return Block(self.text, *where, self.ocr, kind, self.cells)


@dataclass(frozen=True, slots=True)
class Heading:
    """A chapter's title, which takes the place of `paragraphs[start:end]`."""

    title: str
    start: int
    end: int


def ends_sentence(text: str) -> bool:
    last = text.rstrip(_CLOSING_MARKS)[-1:]
    return bool(last) and last in SENTENCE_ENDS


def letters_of(text: str) -> str:
    """Letters and digits only, to compare two printings of one title."""
    return "".join(filter(str.isalnum, text.casefold()))
