"""The passages that the model has been shown, under their short ids."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grep_agent.records import Citation
from library import Hit, Paragraph
from library.inner import Book

_HEADINGS = 2
_LABEL_CHARS = 70


@dataclass(frozen=True)
class Passage:
    """Consecutive text from one chapter, one piece for each paragraph."""

    pieces: tuple[Citation, ...]
    heading: str = ""
    rows: tuple[Citation, ...] = ()  # that a tool's result was worked out from
    is_result: bool = False
    grid: str = ""  # a whole table, which is far shorter so than row by row

    @classmethod
    def of_result(cls, tool: str, text: str, rows: Sequence[Citation] = ()) -> "Passage":
        """What a tool worked out or looked up counts as evidence, under the tool's name."""
        return cls((Citation(tool, tool, tool, 0, 0, text),), rows=tuple(rows), is_result=True)

    @classmethod
    def of_hit(cls, hit: Hit) -> "Passage":
        lines = enumerate(hit.snippet.split("\n"), hit.paragraph)
        pieces = (replace(cited(hit), paragraph=number, quote=line) for number, line in lines)
        return cls(tuple(pieces), hit.chapter_title)

    @classmethod
    def of_texts(cls, book: Book, texts: Iterable[tuple[int, str]], grid: str = "") -> "Passage":
        """From the paragraphs at these indexes, each whole or in part."""
        hits = [book.hit(index, text) for index, text in texts]
        return cls(tuple(map(cited, hits)), hits[0].chapter_title, grid=grid)

    @property
    def start(self) -> Citation:
        return self.pieces[0]

    @property
    def text(self) -> str:
        return self.grid or "\n".join(piece.quote for piece in self.pieces)

    @property
    def label(self) -> str:
        """What the passage is about, on one short line: its folder, title and headings."""
        start = self.start
        folder = start.file.rpartition("/")[0].rpartition("/")[2]
        headings = map(_plain_heading, (start.section or (self.heading,))[-_HEADINGS:])
        names = dict.fromkeys(filter(None, [folder, start.title, *headings]))
        return " › ".join(n if len(n) <= _LABEL_CHARS else f"{n[:_LABEL_CHARS]}…" for n in names)

    @property
    def titled_text(self) -> str:
        """With its title and headings, whose words count as the passage's."""
        names = dict.fromkeys([self.label, self.start.title, self.heading, *self.start.section])
        return "\n".join([*names, self.text])

    def without(self, others: Iterable["Passage"]) -> "Passage | None":
        """What is new in it, if anything is."""
        known = [piece for other in others for piece in other.pieces]
        new = tuple(piece for piece in self.pieces if not any(_has(k, piece) for k in known))
        if len(new) == len(self.pieces):
            return self
        return Passage(new, self.heading) if new else None


def _has(whole: Citation, part: Citation) -> bool:
    is_same = all(
        getattr(whole, at) == getattr(part, at) for at in ("work", "chapter", "paragraph")
    )
    return is_same and part.quote in whole.quote


def location_of(located: Hit | Paragraph) -> dict[str, Any]:
    return {name: getattr(located, name) for name in ("line", "page", "section", "place", "ocr")}


def cited(hit: Hit) -> Citation:
    work = hit.work, hit.title, hit.file, hit.chapter
    return Citation(*work, hit.paragraph, hit.snippet, **location_of(hit))


def _plain_heading(heading: str) -> str:
    """In capitals and with its numeral, a small model takes it for the name that was asked."""
    heading = re.sub(r"^[IVXLC]+(?:\W*$|\. |\W* (?=[A-Z]{2}))", "", heading)
    return heading.lower() if heading.isupper() and " " in heading else heading


class Evidence:
    """`facts` are what the tools told of the library itself: titles and totals."""

    def __init__(self) -> None:
        self.passages: dict[int, Passage] = {}
        self.facts: list[str] = []

    def add(self, passage: Passage) -> int:
        """The passage's id, which is the same each time that it is shown."""
        known = (number for number, other in self.passages.items() if other == passage)
        number = next(known, len(self.passages) + 1)
        self.passages[number] = passage
        return number
