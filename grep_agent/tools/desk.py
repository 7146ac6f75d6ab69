"""What the tools of one question share: the works in reach, the room, and all that was shown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from grep_agent.evidence.passage import Evidence, Passage
from grep_agent.tools.schema import CallError
from grep_agent.untrusted import for_prompt
from library import LocationError, Shelf
from library.inner import Book, pinned, scan, tables_of, words

_MOST_LINES = 200
_Item = TypeVar("_Item")


class Result(NamedTuple):
    """`text` is safe in a prompt, and `summary` is for a person who watches."""

    summary: str
    text: str


class Desk:
    """Nothing outside `works`, if any are named, can be reached.

    `room_chars` bounds each result. With a `question`, passages get ids for the answer to cite.
    """

    def __init__(self, shelf: Shelf, works: Sequence[str], question: str, room_chars: int) -> None:
        self.shelf = pinned(shelf)
        catalog = scan(self.shelf)
        self.catalog = (
            replace(catalog, books=catalog.select(works), skipped=()) if works else catalog
        )
        self.question = question
        self.room_chars = room_chars
        self.evidence = Evidence()
        self.calculations: dict[Passage, str] = {}
        self.tables = cache(tables_of)

    def find(self, work: str) -> Book:
        return self.catalog.find(self._as_named(work))

    def select(self, work: str = "") -> list[str]:
        """The ids of one work, of a subfolder's works, or of all that are in reach."""
        return [book.id for book in self.catalog.select([self._as_named(work)] if work else [])]

    def show(self, passages: Iterable[Passage]) -> str:
        shown = []
        for passage in passages:
            number = f"Passage {self.evidence.add(passage)}: " if self.question else ""
            shown.append(number + self._written(passage))
        return "\n\n".join(shown)

    def fitting(self, passages: Iterable[Passage]) -> list[Passage]:
        return self._within_room(passages, self._written)

    def fitting_lines(self, lines: Iterable[str]) -> list[str]:
        return self._within_room((shortened(line, self.room_chars) for line in lines), str)

    def tell(self, summary: str, lines: Sequence[str] = (), offset: int = 0) -> Result:
        """A page of what is known of the library itself, which an answer may rest on."""
        check_offset(offset, len(lines))
        page = self.fitting_lines(lines[offset : offset + _MOST_LINES])
        self.evidence.facts.append("\n".join([f"{summary}{':' if page else '.'}", *page]))
        rest = way_on("Lines", offset, len(page), len(lines))
        return Result(summary, for_prompt(f"{self.evidence.facts[-1]}\n{rest}".strip()))

    def known_text(self) -> str:
        """The question, and all that the tools have shown."""
        shown = (passage.titled_text for passage in self.evidence.passages.values())
        return "\n".join([self.question, *shown, *self.evidence.facts])

    def _within_room(self, items: Iterable[_Item], written: Callable[[_Item], str]) -> list[_Item]:
        """The first few that one result has room for, and at least one."""
        kept: list[_Item] = []
        used = 0
        for item in items:
            used += len(written(item)) + 1
            if kept and used > self.room_chars:
                break
            kept.append(item)
        return kept

    def _written(self, passage: Passage) -> str:
        """Under its label and location. An ellipsis marks where a paragraph was cut."""
        if passage.is_result:
            return for_prompt(f"{passage.label}\n{passage.text}")
        first, last = passage.start, passage.pieces[-1]
        book = self.catalog.find(first.work)
        start, end = (book.indexes(each.chapter)[each.paragraph - 1] for each in (first, last))
        span = f"{first.paragraph}-{last.paragraph}" if end > start else first.paragraph
        places = [place_in_file(book, start), f"ch. {first.chapter} §{span}"]
        places += self._tables_in(book, range(start, end + 1))
        about = [name for name in passage.label.split(" › ") if _says_more(name, book.file)]
        label = " ".join(" | ".join(filter(None, [" › ".join(about), ", ".join(places)])).split())
        before = "" if book.text(start).strip().startswith(first.quote.strip()) else "… "
        after = "" if book.text(end).strip().endswith(last.quote.strip()) else " …"
        return for_prompt(f"{label}\n{before}{passage.text}{after}")

    def _tables_in(self, book: Book, indexes: range) -> Iterator[str]:
        """A model that is not told of a table's other rows counts those that it sees."""
        rows = {index for index in indexes if book.kind(index) == "row"}
        for number, table in enumerate(self.tables(book) if rows else (), 1):
            shown, total = len(rows.intersection(table.indexes)), len(table.indexes)
            if shown:
                part = f" ({shown} of {total:,} rows)"
                yield f"table {number}{part if shown < total else ''}"

    def _as_named(self, work: str) -> str:
        """A model may copy a name with the title or the line that was shown after it."""
        try:
            self.catalog.select([work])
        except LocationError:
            if shown := re.fullmatch(r"(.+?\.\w+)(?::\d+| \(.*\))|.* \((.+)\)", work):
                return shown[1] or shown[2]
        return work


def name_of(book: Book) -> str:
    """Its file, and its title if that says more."""
    title = book.outline.title
    return f"{book.file} ({title})" if _says_more(title, book.file) else book.file


def _says_more(name: str, file: str) -> bool:
    return not set(words(name.replace("_", " "))) <= set(words(file.replace("_", " ")))


def place_in_file(book: Book, index: int) -> str:
    block = book.block(index)
    line = f":{block.line}" if block.line and not block.page else ""
    page, ocr = block.page and f"page {block.page}", block.ocr and "read by OCR"
    return ", ".join(each for each in (book.file + line, page, block.place, ocr) if each)


def way_on(things: str, offset: int, shown: int, total: int) -> str:
    """Empty when nothing is left."""
    end = offset + shown
    return (
        f"{things} {offset + 1}-{end} of {total:,}. For more: offset {end}." if end < total else ""
    )


def check_offset(offset: int, total: int) -> None:
    if offset and offset >= total:
        raise CallError(f"There are only {total:,}; give a smaller offset.")


def shortened(text: str, max_chars: int) -> str:
    return text if len(text) <= max_chars else f"{text[: max_chars - 2]} …"
