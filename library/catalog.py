"""The works of a shelf at one moment."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from library.book import Book
from library.errors import LocationError
from library.names import assign_ids, find_work, find_works
from library.records import Skipped
from library.roots import Root, name_in


@dataclass(frozen=True)
class Catalog:
    """Both lists are in file order. A work that was read only in part is in both."""

    books: tuple[Book, ...]
    skipped: tuple[Skipped, ...]
    roots: tuple[Root, ...] = ()

    def find(self, name: str) -> Book:
        return self._by_id.get(name) or find_work(self.books, self._checked(name))

    def select(self, works: Iterable[str]) -> tuple[Book, ...]:
        """The named works and subfolders in file order, or all works when none is named."""
        chosen = {book for name in works for book in self._named(name)}
        return tuple(book for book in self.books if book in chosen) if chosen else self.books

    @cached_property
    def _by_id(self) -> dict[str, Book]:
        return {book.id: book for book in self.books}

    def _named(self, name: str) -> Iterable[Book]:
        if book := self._by_id.get(name):
            return [book]
        return find_works(self.books, self._checked(name))

    def _checked(self, name: str) -> str:
        """The name as the shelf has it, unless it is that of something skipped."""
        bare = name.rstrip("/")
        if any(book.file == name or book.file.startswith(f"{bare}/") for book in self.books):
            return name
        if "/" in name and (inside := name_in(self.roots, name)):
            name, bare = inside, inside.rstrip("/")
            if any(book.file.startswith(name) for book in self.books):
                return name
        works = {book.file for book in self.books}
        for skipped in (each for each in self.skipped if each.file not in works):
            file = skipped.file.rstrip("/")
            if bare in (file, file.rpartition("/")[2]) or file.startswith(f"{bare}/"):
                raise LocationError(f"{skipped.file} was skipped. {skipped.reason}")
        return name


def make_catalog(outcomes: Mapping[str, object], roots: tuple[Root, ...]) -> Catalog:
    """From each file's book, or the reason why it has none. The books get their names here."""
    # A name that is not UTF-8 could not be printed, or put in JSON.
    files = os.fsencode("\0".join(outcomes)).decode(errors="backslashreplace").split("\0")
    books, skipped = [], []
    for file, outcome in zip(files, outcomes.values(), strict=False):
        if not isinstance(outcome, Book):
            skipped.append(Skipped(file, str(outcome)))
            continue
        outcome.file = file
        books.append(outcome)
        if unread := outcome.outline.unread:
            skipped.append(Skipped(file, " ".join(unread)))
    for number, work_id in enumerate(assign_ids([book.file for book in books])):
        book = books[number]
        if book.id and book.id != work_id:  # an earlier catalog may still be in use
            books[number] = Book(book.outline, book.load)
            books[number].file = book.file
        books[number].id = work_id
    return Catalog(tuple(books), tuple(skipped), roots)
