"""A folder of texts, compared with the disk at every call."""

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from library.book import Book
from library.cache import Stamp, TextCache
from library.errors import LocationError
from library.names import assign_ids, find_work
from library.records import Skipped
from library.walk import walk

_PARALLEL_FROM_BYTES = 2 << 20  # below this, starting the workers costs more than it saves


@dataclass(frozen=True)
class Catalog:
    """The folder at one moment."""

    books: tuple[Book, ...]
    skipped: tuple[Skipped, ...]

    def find(self, name: str) -> Book:
        for skipped in self.skipped:
            if name in (skipped.file, Path(skipped.file).name):
                raise LocationError(f"{skipped.file} was skipped. {skipped.reason}")
        return find_work(self.books, name)

    def select(self, works: Iterable[str]) -> tuple[Book, ...]:
        """The named works in file order, or all of them when none is named."""
        chosen = set(map(self.find, works))
        return tuple(book for book in self.books if book in chosen) if chosen else self.books


class Shelf:
    """An open folder. It keeps the texts in memory between calls, and is safe in threads.

    `progress(done, total)` is called while new or changed files are being read.
    """

    def __init__(
        self, folder: str | os.PathLike[str], *, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self._progress = progress or (lambda done, total: None)
        self._cache = TextCache()
        self._lock = threading.Lock()
        self._files: dict[str, Stamp | str] | None = None
        self._contents: dict[tuple[str, Stamp], Book | str] = {}
        self._catalog = Catalog((), ())

    def _scan(self) -> Catalog:
        with self._lock:
            files = self._walk()
            if files != self._files:
                self._update(files)
            return self._catalog

    def _walk(self) -> dict[str, Stamp | str]:
        return walk(str(self.folder))

    def _revise(self, file: str, book: Book) -> Book:
        """A subclass's chance to change a work in memory."""
        return book

    def _update(self, files: dict[str, Stamp | str]) -> None:
        keys = [(file, stamp) for file, stamp in files.items() if isinstance(stamp, Stamp)]
        settled = {key for key in keys if key[1].is_settled()}
        contents = self._contents | self._load([key for key in keys if key not in self._contents])
        outcomes = {
            _printable(file): stamp if isinstance(stamp, str) else contents[file, stamp]
            for file, stamp in files.items()
        }
        books = {file: book for file, book in outcomes.items() if isinstance(book, Book)}
        for file, work_id in assign_ids(books).items():
            books[file].id, books[file].file = work_id, file
        skipped = (Skipped(file, why) for file, why in outcomes.items() if isinstance(why, str))
        self._catalog = Catalog(tuple(books.values()), tuple(skipped))
        self._contents = {key: contents[key] for key in settled}
        self._files = files if len(settled) == len(keys) else None

    def _load(self, keys: list[tuple[str, Stamp]]) -> dict[tuple[str, Stamp], Book | str]:
        paths = {key: f"{self.folder}/{key[0]}" for key in keys}
        cached = {key: self._cache.fetch(path, key[1]) for key, path in paths.items()}
        missing = {paths[key]: key[1] for key in keys if cached[key] is None}
        finished = count(1)

        def advance() -> None:
            if (done := next(finished)) <= len(missing):
                self._progress(done, len(missing))

        heavy = sum(stamp.size for stamp in missing.values()) > _PARALLEL_FROM_BYTES
        if heavy and len(missing) > 1 and self._cache.is_writable():
            from library.workers import fill_cache

            fill_cache(missing, advance)
        loaded = {}
        for key, path in paths.items():
            content = cached[key] or self._cache.fetch(path, key[1])
            if content is None:
                content = self._cache.refresh(path, key[1])
                advance()
            loaded[key] = self._revise(key[0], content) if isinstance(content, Book) else content
        if missing:
            self._cache.prune()
        return loaded


def scan(shelf: Shelf) -> Catalog:
    """The shelf's works as they are now. Not a method, since `Shelf` is public and this is not."""
    return shelf._scan()


class _PinnedShelf(Shelf):
    def __init__(self, shelf: Shelf) -> None:
        self.folder = shelf.folder
        self._catalog = scan(shelf)

    def _scan(self) -> Catalog:
        return self._catalog


def pinned(shelf: Shelf) -> Shelf:
    """The shelf as it is now, for several calls that must agree. It never walks the folder."""
    return _PinnedShelf(shelf)


def _printable(file: str) -> str:
    """A name that is not UTF-8 could not be printed, or put in JSON."""
    return os.fsencode(file).decode(errors="backslashreplace")
