"""The works of a shelf at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from library.book import Book
from library.errors import LocationError
from library.names import find_work, find_works
from library.records import Skipped
from library.roots import Root, name_in


@dataclass(frozen=True)
class Catalog:
    """Both lists are in file order."""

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
        for skipped in self.skipped:
            file = skipped.file.rstrip("/")
            if bare in (file, file.rpartition("/")[2]) or file.startswith(f"{bare}/"):
                raise LocationError(f"{skipped.file} was skipped. {skipped.reason}")
        return name
