"""A folder of texts, compared with the disk at every call."""

import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from library.backlog import Backlog
from library.book import Book
from library.bundle import Content
from library.cache import PassingFault
from library.catalog import Catalog as Catalog
from library.catalog import make_catalog
from library.errors import LocationError, StaleBookError
from library.intake import Intake
from library.roots import Paths, path_in, roots_of
from library.stamp import Stamp
from library.walk import Files, walk


class Shelf:
    """Open folders or files. It keeps the texts in memory between calls, and is safe in threads.

    `globs` choose among the files, as in ripgrep, and `all_files` takes in dependency folders and
    key files. `progress(done, total)` is called while new or changed files are being read, and
    `ocr_progress`, if given, in its place for scans.
    """

    def __init__(
        self,
        folder: Paths,
        *,
        progress: Callable[[int, int], None] | None = None,
        globs: Iterable[str] = (),
        all_files: bool = False,
        ocr_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._roots = roots_of(folder)
        self.paths = tuple(root.path for root in self._roots)
        self.folder = self.paths[0]
        self._globs = (globs,) if isinstance(globs, str) else tuple(globs)
        self._all_files = all_files
        progress = progress or (lambda done, total: None)
        self._intake = Intake(self._roots, all_files, progress)
        self._backlog = Backlog(self._intake, ocr_progress or progress)
        self._lock = threading.Lock()
        self._files: Files = {}
        self._contents: dict[str, Content] = {}
        self._doubtful: set[str] = set()  # to be read again, even if their stamps stay the same
        self._catalog = Catalog((), (), self._roots)

    def __str__(self) -> str:
        return ", ".join(map(str, self.paths))

    def _scan(self, with_all_ocr: bool = False) -> Catalog:
        with self._lock:
            files = self._walk()
            if self._intake.cache.is_shaken:
                self._intake.cache.is_shaken, self._doubtful = False, set(self._contents)
            if files != self._files or self._doubtful or self._backlog.is_due() or with_all_ocr:
                self._update(files, with_all_ocr)
            return self._catalog

    def _walk(self) -> Files:
        return walk(self._roots, self._globs, self._all_files)

    def _revise(self, file: str, book: Book) -> Book:
        """A subclass's chance to change a work in memory."""
        return book

    def _update(self, files: Files, with_all_ocr: bool) -> None:
        started_ns = time.time_ns()
        stamps = {file: stamp for file, stamp in files.items() if not isinstance(stamp, str)}
        kept = {
            file: content
            for file, content in self._contents.items()
            if files.get(file) == self._files[file] and file not in self._doubtful
        }
        wanted = {file: stamps[file] for file in stamps if file not in kept} if kept else stamps
        loaded, new = self._intake.load(wanted)
        scans = self._backlog.work(kept | loaded, stamps, new, with_all_ocr)
        loaded |= scans
        if type(self)._revise is not Shelf._revise:
            loaded = {f: c if isinstance(c, str) else self._revise(f, c) for f, c in loaded.items()}
        contents = kept | loaded
        self._catalog = make_catalog(files | contents, self._roots)
        self._files, self._contents = files, contents
        self._doubtful = {
            file
            for file in (*new, *scans)
            if isinstance(contents[file], PassingFault) or not stamps[file].is_settled(started_ns)
        }


def scan(shelf: Shelf) -> Catalog:
    """The shelf's works as they are now. Not a method, since `Shelf` is public and this is not."""
    return shelf._scan()


def latest(shelf: Shelf) -> Catalog:
    """What the last call saw, without walking the folder again."""
    return shelf._catalog


class _PinnedShelf(Shelf):
    def __init__(self, shelf: Shelf, with_all_ocr: bool) -> None:
        shelf._scan(with_all_ocr)
        with shelf._lock:
            vars(self).update(vars(shelf))

    def _scan(self, with_all_ocr: bool = False) -> Catalog:
        return self._catalog


def pinned(shelf: Shelf, with_all_ocr: bool = False) -> Shelf:
    """The shelf as it is now, for several calls that must agree. It never walks the folder.

    After an edit, a call gives the text as it was, or raises `StaleBookError` if that is gone.
    """
    return _PinnedShelf(shelf, with_all_ocr)


def is_pinned(shelf: Shelf) -> bool:
    return isinstance(shelf, _PinnedShelf)


def check_unchanged(shelf: Shelf, files: Iterable[str]) -> None:
    """Raise `StaleBookError` if one of these files is no longer as the shelf last saw it."""
    for file in set(files):
        stamp = shelf._files.get(file)
        if isinstance(stamp, Stamp) and not stamp.fits(str(path_of(shelf, file))):
            raise StaleBookError(file)


def path_of(shelf: Shelf, file: str) -> Path:
    """Where the `file` of a work, a hit or a citation is on the disk."""
    path = None if ".." in file.split("/") or file[:1] == "/" else path_in(shelf._roots, file)
    if not path:
        raise LocationError(f"{file} is not among the texts; choose from the list of works.")
    return path
