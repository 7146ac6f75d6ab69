"""A folder of texts, compared with the disk at every call."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from library.book import Book
from library.cache import Stamp, TextCache
from library.catalog import Catalog as Catalog
from library.errors import LocationError
from library.names import assign_ids
from library.records import Skipped
from library.roots import Paths, path_in, roots_of
from library.walk import walk

_PARALLEL_FROM_BYTES = 2 << 20  # below this, starting the workers costs more than it saves


class Shelf:
    """An open folder. It keeps the texts in memory between calls, and is safe in threads.

    `progress(done, total)` is called while new or changed files are being read.
    """

    def __init__(
        self,
        folder: Paths,
        *,
        progress: Callable[[int, int], None] | None = None,
        globs: Iterable[str] = (),
        all_files: bool = False,
    ) -> None:
        self._roots = roots_of(folder)
        self.paths = tuple(root.path for root in self._roots)
        self.folder = self.paths[0]
        self._globs = (globs,) if isinstance(globs, str) else tuple(globs)
        self._all_files = all_files
        self._progress = progress or (lambda done, total: None)
        self._cache = TextCache()
        self._lock = threading.Lock()
        self._files: dict[str, Stamp | str] | None = None
        self._contents: dict[tuple[str, Stamp], Book | str] = {}
        self._catalog = Catalog((), ())

    def __str__(self) -> str:
        return ", ".join(map(str, self.paths))

    def _scan(self) -> Catalog:
        with self._lock:
            files = self._walk()
            if files != self._files:
                self._update(files)
            return self._catalog

    def _walk(self) -> dict[str, Stamp | str]:
        return walk(self._roots, self._globs, self._all_files)

    def _revise(self, file: str, book: Book) -> Book:
        """A subclass's chance to change a work in memory."""
        return book

    def _update(self, files: dict[str, Stamp | str]) -> None:
        keys = [(file, stamp) for file, stamp in files.items() if isinstance(stamp, Stamp)]
        settled = {key for key in keys if key[1].is_settled(time.time_ns())}
        contents = self._contents | self._load([key for key in keys if key not in self._contents])
        outcomes = {
            _printable(file): stamp if isinstance(stamp, str) else contents[file, stamp]
            for file, stamp in files.items()
        }
        books = {file: book for file, book in outcomes.items() if isinstance(book, Book)}
        for file, work_id in zip(books, assign_ids(list(books)), strict=True):
            books[file].id, books[file].file = work_id, file
        skipped = (Skipped(file, why) for file, why in outcomes.items() if isinstance(why, str))
        self._catalog = Catalog(tuple(books.values()), tuple(skipped), self._roots)
        self._contents = {key: contents[key] for key in settled}
        self._files = files if len(settled) == len(keys) else None

    def _load(self, keys: list[tuple[str, Stamp]]) -> dict[tuple[str, Stamp], Book | str]:
        paths = {key: str(path_in(self._roots, key[0])) for key in keys}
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


def latest(shelf: Shelf) -> Catalog:
    """What the last call saw, without walking the folder again."""
    return shelf._catalog


class _PinnedShelf(Shelf):
    def __init__(self, shelf: Shelf) -> None:
        vars(self).update(vars(shelf))
        self._catalog = scan(shelf)

    def _scan(self) -> Catalog:
        return self._catalog


def pinned(shelf: Shelf) -> Shelf:
    """The shelf as it is now, for several calls that must agree. It never walks the folder."""
    return _PinnedShelf(shelf)


def path_of(shelf: Shelf, file: str) -> Path:
    """Where the `file` of a work, a hit or a citation is on the disk."""
    path = None if ".." in file.split("/") or file[:1] == "/" else path_in(shelf._roots, file)
    if not path:
        raise LocationError(f"{file} is not among the texts; choose from the list of works.")
    return path


def _printable(file: str) -> str:
    """A name that is not UTF-8 could not be printed, or put in JSON."""
    return os.fsencode(file).decode(errors="backslashreplace")
