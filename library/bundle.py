"""The cache's file format: the outcome of reading one file, or thousands of small ones.

The texts come first, in batches of rows, each part with its checksum. Then comes a header, with
a column for each fact about the rows, and last the version, checksum and length of that header.
"""

import marshal
import os
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from itertools import accumulate, islice, pairwise
from typing import Any, BinaryIO, cast

import stringzilla

from library.book import PARTS, Book, Outline, Part
from library.errors import StaleBookError
from library.stamp import Stamp

Content = Book | str  # a string is the reason why the file cannot be read
Row = tuple[str, Stamp, Content]

_BATCH = 64
_TRAILER = struct.Struct("<QQQ")
_FIELDS = tuple(field.name for field in fields(Outline))


def write_bundle(stream: BinaryIO, rows: Iterable[Row], version: int) -> None:
    columns: dict[str, list[object]] = {name: [] for name in ("checksums", *_FIELDS)}
    names, stamps, reasons, batches = [], [], [], []
    waiting = iter(rows)
    while batch := list(islice(waiting, _BATCH)):
        parts = []
        for name, stamp, content in batch:
            book = content if isinstance(content, Book) else None
            names.append(name)
            stamps.append(tuple(stamp))
            reasons.append(None if book else content)
            parts.append([book.load(part) if book else b"" for part in PARTS])
            columns["checksums"].append(tuple(map(stringzilla.hash, parts[-1])))
            for field in _FIELDS:
                columns[field].append(book and getattr(book.outline, field))
        spans = {}
        for part, pieces in zip(PARTS, zip(*parts, strict=True), strict=True):
            data, edges = b"".join(pieces), [0, *accumulate(map(len, pieces))]
            spans[part] = (stream.tell(), stringzilla.hash(data), edges)
            stream.write(data)
        batches.append(spans)
    packed = {name: marshal.dumps(column) for name, column in columns.items()}
    header = marshal.dumps((names, stamps, reasons, batches, packed))
    stream.writelines([header, _TRAILER.pack(version, stringzilla.hash(header), len(header))])


class Bundle:
    """An entry of the cache. One that is missing, damaged or of another version has no rows.

    If it is damaged or replaced while in use, it calls `shaken()`, and `reread(name)` for a row's
    own file.
    """

    def __init__(
        self, path: str, version: int, reread: Callable[[str], Content], shaken: Callable[[], None]
    ) -> None:
        self.path, self._version, self._reread, self._shaken = path, version, reread, shaken
        self._checksum, header = _read_header(path, version)
        found: Any = marshal.loads(header) if header else ([], [], [], [], {})
        self.names: list[str] = found[0]
        self._stamps, self._reasons, self._batches, packed = found[1:]
        self.columns = _Columns(packed)
        self._held: dict[Part, tuple[int, list[bytes]]] = {}
        self._spares: dict[str, Content] | None = None

    def matching(self, files: Mapping[str, Stamp], prefix: str = "") -> dict[str, Content]:
        """The rows that were made from these very states of their files."""
        names = [prefix + name for name in self.names] if prefix else self.names
        rows = zip(names, self._stamps, self._reasons, range(len(names)), strict=True)
        return {
            name: reason or Book(cast(Outline, row := _Row(self, number)), row.load)
            for name, stamp, reason, number in rows
            if files.get(name) == stamp
        }

    def stamps(self) -> Iterator[tuple[str, Stamp]]:
        return zip(self.names, map(Stamp._make, self._stamps), strict=True)

    def size(self) -> int:
        return sum(span[2][-1] for batch in self._batches for span in batch.values())

    def load(self, number: int, part: Part) -> bytes:
        """The rest of the batch is held, since a scan goes on to the next row."""
        batch, place = divmod(number, _BATCH)
        if (held := self._held.get(part)) and held[0] == batch:
            return held[1][place]
        start, checksum, edges = self._batches[batch][part]
        data = b""
        with suppress(OSError), open(self.path, "rb", buffering=0) as stream:  # noqa: PTH123
            stream.seek(start)
            data = stream.read(edges[-1])
        if stringzilla.hash(data) != checksum:
            return self._recover(number, part)
        pieces = [data[first:last] for first, last in pairwise(edges)]
        if len(self.names) > 1:
            self._held[part] = batch, pieces
        return pieces[place]

    def _recover(self, number: int, part: Part) -> bytes:
        """The same bytes from elsewhere. Other bytes would not fit what was handed out."""
        self._shaken()
        if self._spares is None:
            successor = Bundle(self.path, self._version, self._reread, self._shaken)
            is_damaged = successor._checksum == self._checksum
            self._spares = {} if is_damaged else successor.matching(dict(self.stamps()))
            if is_damaged:
                with suppress(OSError):
                    os.unlink(self.path)  # noqa: PTH108
        name = self.names[number]
        spare = self._spares.get(name) or self._spares.setdefault(name, self._reread(name))
        expected = self.columns["checksums"][number][PARTS.index(part)]
        if isinstance(spare, str) or stringzilla.hash(data := spare.load(part)) != expected:
            raise StaleBookError(name)
        return data


def _read_header(path: str, version: int) -> tuple[int, bytes]:
    with suppress(OSError, ValueError, struct.error), open(path, "rb", buffering=0) as stream:  # noqa: PTH123
        end = stream.seek(-_TRAILER.size, os.SEEK_END)
        written_by, checksum, length = _TRAILER.unpack(stream.read(_TRAILER.size))
        if written_by == version and length <= end:
            stream.seek(end - length)
            if stringzilla.hash(header := stream.read(length)) == checksum:
                return checksum, header
    return 0, b""


class _Columns(dict[str, list[Any]]):
    """Each is unpacked when first used."""

    def __init__(self, packed: dict[str, bytes]) -> None:
        self._packed = packed

    def __missing__(self, name: str) -> list[Any]:
        return self.setdefault(name, marshal.loads(self._packed[name]))


class _Row:
    """Stands in for an `Outline`. Making 20,000 real ones takes longer than scanning the texts."""

    __slots__ = ("_bundle", "_number")

    def __init__(self, bundle: Bundle, number: int) -> None:
        self._bundle, self._number = bundle, number

    def load(self, part: Part) -> bytes:
        return self._bundle.load(self._number, part)


def _cell(field: str) -> property:
    return property(lambda row: row._bundle.columns[field][row._number])


for _field in _FIELDS:
    setattr(_Row, _field, _cell(_field))
