"""Extracted text kept on disk. It only saves time: any fault here means reading the file again.

An entry is the checksum and length of a JSON header, the header, then the book's parts.
"""

import contextlib
import json
import os
import struct
import sys
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import stringzilla

from library.book import PARTS, Book, Outline, Part
from library.errors import UnreadableFileError
from library.stamp import Stamp as Stamp

MAX_BYTES = 4 << 30
MAX_IDLE_S = 60 * 24 * 3600
_LEAD = struct.Struct("<QI")
_READING_CODE = ("formats/**/*.py", "chapters/**/*.py", "fold.py", "book.py", "cache.py")
_READING_PACKAGES = ("lxml", "markdown_it", "pypdfium2", "unidecode")


class StaleBookError(Exception):
    """A book's entry and its file both changed under a call, which must start again."""


def cache_folder(name: str) -> Path:
    """Where grep-agent keeps one kind of thing that it can fetch or make again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "grep-agent", name)


def make_private_folder(folder: Path) -> Path:
    """Create a cache folder that only its owner can enter."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def extract(path: str) -> Book | str:
    """Read the file itself. A string is the reason why it cannot be read."""
    from library.formats import load_document

    try:
        return Book.pack(load_document(Path(path)))
    except UnreadableFileError as error:
        return str(error)


class TextCache:
    """The entries of every folder, one file each, named after the source's path."""

    def __init__(self) -> None:
        self.folder = cache_folder("texts")

    def _entry(self, path: str) -> str:
        return f"{self.folder}/{stringzilla.hash(os.fsencode(path)):016x}"

    def fetch(self, path: str, stamp: Stamp) -> Book | str | None:
        """What `extract` gave for this very state of the file, if it was kept."""
        entry = self._entry(path)
        try:
            with open(entry, "rb") as stream:  # noqa: PTH123 - pathlib doubles a warm start
                checksum, length = _LEAD.unpack(stream.read(_LEAD.size))
                encoded = stream.read(min(length, os.fstat(stream.fileno()).st_size))
        except (OSError, struct.error):
            return None
        if stringzilla.hash(encoded) != checksum:
            return None
        header = json.loads(encoded)
        if header["key"] != [_code_version(), path, *stamp]:
            return None
        if "reason" in header:
            return str(header["reason"])

        def load(part: Part) -> bytes:
            start, size, expected = header["parts"][part]
            with contextlib.suppress(OSError), open(entry, "rb", buffering=0) as stream:  # noqa: PTH123
                stream.seek(_LEAD.size + length + start)
                content: bytes = stream.read(size)
                if stringzilla.hash(content) == expected:
                    return content
            fresh = self.refresh(path, stamp)
            if isinstance(fresh, str) or stringzilla.hash(fresh.load(part)) != expected:
                raise StaleBookError(path)
            book.load = fresh.load
            return fresh.load(part)

        book = Book(Outline(**header["outline"]), load)
        return book

    def refresh(self, path: str, stamp: Stamp) -> Book | str:
        """Read the file, and keep the result if the file held still meanwhile."""
        settled = stamp.is_settled(time.time_ns())
        content = extract(path)
        with contextlib.suppress(OSError):
            # Opening it again keeps a passing fault, such as a lock, out of the cache.
            with Path(path).open("rb") as source:
                unchanged = Stamp.of(os.fstat(source.fileno())) == stamp
            if settled and unchanged:
                self._store(path, stamp, content)
        return content

    def _store(self, path: str, stamp: Stamp, content: Book | str) -> None:
        import tempfile

        header: dict[str, object] = {"key": [_code_version(), path, *stamp]}
        body = b""
        if isinstance(content, str):
            header["reason"] = content
        else:
            spans = {}
            for part in PARTS:
                data = content.load(part)
                spans[part] = (len(body), len(data), stringzilla.hash(data))
                body += data
            header |= {"outline": vars(content.outline), "parts": spans}
        encoded = json.dumps(header).encode()
        descriptor, draft = tempfile.mkstemp(dir=make_private_folder(self.folder))
        try:
            with os.fdopen(descriptor, "wb") as stream:
                stream.writelines(
                    [_LEAD.pack(stringzilla.hash(encoded), len(encoded)), encoded, body]
                )
            Path(draft).replace(self._entry(path))
        finally:
            Path(draft).unlink(missing_ok=True)

    def is_writable(self) -> bool:
        try:
            return os.access(make_private_folder(self.folder), os.W_OK)
        except OSError:
            return False

    def prune(self) -> None:
        """Drop the entries that have lain unused, then the oldest beyond the size limit."""
        with contextlib.suppress(OSError):
            entries = [(entry.stat(), entry) for entry in self.folder.iterdir()]
            entries.sort(key=lambda pair: -_last_use(pair[0]))
            size = 0
            for status, entry in entries:
                size += status.st_size
                if size > MAX_BYTES or time.time() - _last_use(status) > MAX_IDLE_S:
                    entry.unlink()


def _last_use(status: os.stat_result) -> float:
    return max(status.st_atime, status.st_mtime)


@cache
def _code_version() -> int:
    """Changes with the reading code, with Python's Unicode tables and with the parsers."""
    package = Path(__file__).parent
    sources = sorted(source for pattern in _READING_CODE for source in package.glob(pattern))
    parsers = (spec.origin for spec in map(find_spec, _READING_PACKAGES) if spec and spec.origin)
    installed = repr([sys.version, *(Path(parser).stat().st_mtime_ns for parser in parsers)])
    return int(stringzilla.hash(b"".join([installed.encode(), *map(Path.read_bytes, sources)])))
