"""Lays a document's paragraphs out as the bytes that `Book` reads."""

import json
from array import array
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import accumulate
from typing import Literal

from library.document import MAX_LABEL_CHARS, Block, BlockRun, label
from library.fold import fold

Part = Literal["folded", "places", "text", "tables"]
PARTS: tuple[Part, ...] = ("folded", "places", "text", "tables")

# "places" holds these columns of numbers, then the labels that the last two point to: lines of
# tab-separated fields. A section's fields are its headings; a detail's are kind, OCR and place.
COLUMNS = ("folded start", "text start", "line", "page", "section", "detail")
_BATCH_CHARS = 200_000


class Packer:
    """Works in batches, so that a large text is never copied whole."""

    def __init__(self) -> None:
        self._text, self._tables, self._labels = _Lines(), _Tables(), _Labels()
        self._lines, self._pages = array("I"), array("I")

    def add(self, blocks: Iterable[Block]) -> int:
        """Gives the number of paragraphs so far."""
        for batch in _batches(blocks):
            joined = "".join([f"{block.text}\n" for block in batch])
            if joined.count("\n") > len(batch):
                joined = "".join([block.text.replace("\n", " ") + "\n" for block in batch])
            self._text.add(joined.encode(errors="replace"))
            self._tables.add(batch, len(self._lines))
            self._labels.add(batch)
            self._lines.extend([block.line or 0 for block in batch])
            self._pages.extend([block.page or 0 for block in batch])
        return len(self._lines)

    def finish(self) -> dict[Part, bytes]:
        text, folded, start = self._text.data.getvalue(), _Lines(), 0
        while start < len(text):
            end = text.find(b"\n", start + _BATCH_CHARS) + 1 or len(text)
            folded.add(fold(text[start:end].decode()).encode())
            start = end
        unclosed = (self._lines, self._pages, self._labels.sections, self._labels.details)
        for column in unclosed:
            column.append(0)
        return {
            "folded": folded.data.getvalue(),
            "places": b"".join([folded.starts, self._text.starts, *unclosed, self._labels.data]),
            "text": text,
            "tables": self._tables.data.getvalue(),
        }


def _batches(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    batch: list[Block] = []
    size = 0
    for block in blocks:
        if isinstance(block, BlockRun):
            batch += block.blocks()
        else:
            batch.append(block)
        size += len(block.text)
        if size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    yield batch


class _Lines:
    def __init__(self) -> None:
        self.data = BytesIO()
        self.starts = array("I", [0])

    def add(self, lines: bytes) -> None:
        sizes = [len(line) + 1 for line in lines.split(b"\n")[:-1]]
        self.starts.extend(accumulate(sizes, initial=self.starts.pop()))
        self.data.write(lines)


class _Labels:
    """Neighbours share a label, so the offsets only grow, and a section is found by bisection."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.sections, self.details = array("I"), array("I")
        self._section: object = None
        self._detail: object = None

    def add(self, blocks: list[Block]) -> None:
        for block in blocks:
            is_same = block.section == self._section
            self.sections.append(self.sections[-1] if is_same else self._write(block.section))
            detail = (block.kind, "ocr" if block.ocr else "", block.place or "")
            is_same = detail == self._detail
            self.details.append(
                self.details[-1]
                if is_same
                else self._write(label(field, MAX_LABEL_CHARS) for field in detail)
            )
            self._section, self._detail = block.section, detail

    def _write(self, fields: Iterable[str]) -> int:
        offset = len(self.data)
        self.data += "\t".join(fields).encode(errors="replace") + b"\n"
        return offset


class _Tables:
    """JSON lines: `[null, *headers]` opens a table, and `[index, *values]` is a row of it."""

    def __init__(self) -> None:
        self.data = BytesIO()
        self._encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        self._headers: tuple[str, ...] | None = None

    def add(self, blocks: list[Block], first_index: int) -> None:
        for index, block in enumerate(blocks, first_index):
            if cells := block.cells:
                if not cells.number or cells.headers != self._headers:
                    self._headers = cells.headers
                    self._write([None, *cells.headers])
                self._write([index, *cells.values])

    def _write(self, fields: list[str | int | None]) -> None:
        self.data.write(self._encode(fields).encode(errors="replace") + b"\n")
