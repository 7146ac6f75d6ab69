"""Extracted text kept on disk. It only saves time: any fault here means reading the file again."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

import stringzilla

from library import left_out
from library.book import Book
from library.bundle import Bundle, Content, Row, write_bundle
from library.errors import StaleBookError as StaleBookError
from library.errors import UnreadableFileError
from library.formats.registry import PACKAGES
from library.stamp import Stamp as Stamp

MAX_BYTES = 4 << 30
MAX_IDLE_S = 60 * 24 * 3600
_READING_CODE = (
    "formats",
    "chapters",
    "book.py",
    "bundle.py",
    "cache.py",
    "document.py",
    "fold.py",
    "left_out.py",
    "packing.py",
)
_READING_PACKAGES = (*PACKAGES, "chardet", "unidecode")


class PassingFault(str):
    """A reason that lies with the machine, such as a lack of memory. It is never remembered."""


def cache_folder(name: str) -> Path:
    """Where grep-agent keeps one kind of thing that it can fetch or make again."""
    if chosen := os.environ.get("XDG_CACHE_HOME"):
        return Path(chosen, "grep-agent", name)
    if (older := Path.home() / ".cache" / "grep-agent").is_dir():  # it may hold 4 GB of models
        return older / name
    from platformdirs import user_cache_path

    return user_cache_path("grep-agent", appauthor=False) / name


def make_private_folder(folder: Path) -> Path:
    """Create a cache folder that only its owner can enter."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def extract(
    path: str, may_ocr: Callable[[], bool] = lambda: False, with_keys: bool = False
) -> Content:
    """Read the file itself."""
    from library.formats import load_document
    from library.formats.loading import explained
    from library.formats.unread import PassingFaultError

    try:
        with explained():  # packing takes memory too
            book = Book.pack(load_document(Path(path), may_ocr))
    except UnreadableFileError as error:
        return PassingFault(error) if isinstance(error, PassingFaultError) else str(error)
    is_key = not with_keys and left_out.holds_private_key(book.load("text"))
    return left_out.KEY if is_key else book


class TextCache:
    """An entry for each file, named after its path, and one for the small files of each folder.

    `is_shaken` is set when an entry fails in use: what was taken from it should be fetched again.
    """

    def __init__(self) -> None:
        self.folder = cache_folder("texts")
        self.is_shaken = False
        self._has_warned = False

    def entry(self, path: str) -> Bundle:
        """A file's entry has one row, with no name. A folder's `path` ends with a slash."""
        return Bundle(
            self._entry_path(path), _code_version(), lambda name: extract(path + name), self._shake
        )

    def refresh(
        self, path: str, stamp: Stamp, may_ocr: Callable[[], bool] = lambda: False
    ) -> Content:
        """Read the file, and keep the result if the file held still meanwhile."""
        is_settled = stamp.is_settled(time.time_ns())
        content = extract(path, may_ocr)
        if is_settled and not isinstance(content, PassingFault) and stamp.fits(path):
            self.store(path, [("", stamp, content)])
        return content

    def store(self, path: str, rows: Iterable[Row]) -> bool:
        import tempfile

        draft = None
        try:
            descriptor, draft = tempfile.mkstemp(dir=make_private_folder(self.folder))
            with os.fdopen(descriptor, "wb") as stream:
                write_bundle(stream, rows, _code_version())
            Path(draft).replace(self._entry_path(path))
            draft = None
        except OSError as error:
            self._warn(error)
            return False
        finally:
            if draft:
                with contextlib.suppress(OSError):
                    Path(draft).unlink()
        return True

    def is_writable(self) -> bool:
        try:
            return os.access(make_private_folder(self.folder), os.W_OK)
        except OSError:
            return False

    def prune(self) -> None:
        """Drop the entries that have lain unused, then the oldest beyond the size limit."""
        with contextlib.suppress(OSError):
            entries = [(entry.stat(), entry) for entry in os.scandir(self.folder)]
            entries.sort(key=lambda pair: -_last_use(pair[0]))
            size = 0
            for status, entry in entries:
                size += status.st_size
                if size > MAX_BYTES or time.time() - _last_use(status) > MAX_IDLE_S:
                    Path(entry).unlink()

    def _entry_path(self, path: str) -> str:
        return f"{self.folder}/{stringzilla.hash(os.fsencode(path)):016x}"

    def _shake(self) -> None:
        self.is_shaken = True

    def _warn(self, error: OSError) -> None:
        if not self._has_warned:
            import logging

            self._has_warned = True
            logging.getLogger("library").warning(
                "The cache in %s cannot be written (%s), so each command reads the files again; "
                "make room there, or set XDG_CACHE_HOME to a folder that you can write to.",
                self.folder.parent,
                error.strerror,
            )


def _last_use(status: os.stat_result) -> float:
    return max(status.st_atime, status.st_mtime)


@cache
def _code_version() -> int:
    """Changes with the reading code, with Python's Unicode tables and with the parsers."""
    package = Path(__file__).parent
    sources = [source for name in _READING_CODE for source in _sources(f"{package}/{name}")]
    parsers = (spec for spec in map(PathFinder.find_spec, _READING_PACKAGES) if spec)
    installed = [Path(spec.origin).stat().st_mtime_ns for spec in parsers if spec.origin]
    return int(stringzilla.hash(b"".join([repr([sys.version, installed]).encode(), *sources])))


def _sources(path: str) -> list[bytes]:
    if path.endswith(".py"):
        with open(path, "rb", buffering=0) as source:  # noqa: PTH123 - pathlib slows every start
            return [source.read()]
    inside = (each.path for each in os.scandir(path) if each.name.endswith(".py") or each.is_dir())
    return [source for each in sorted(inside) if each[-2:] != "__" for source in _sources(each)]
