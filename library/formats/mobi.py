"""Reads a Kindle book (MOBI or AZW3) that has no DRM. Its text is HTML, in compressed records."""

import re
from itertools import pairwise
from pathlib import Path
from struct import unpack_from

from library.chapters import Paragraph
from library.errors import UnreadableFileError
from library.formats import gutenberg, html, limits
from library.formats.lines import one_line

_PLAIN, _PALM_DOC = 1, 2
# AZW3 stores each file's content after its closing tags.
_WRAPPING = re.compile(r"</?(?:html|body|\?xml|!doctype)\b[^<>]*>", re.I)


def read(path: Path) -> tuple[str, list[Paragraph]]:
    data = path.read_bytes()
    starts = [unpack_from(">I", data, 78 + 8 * n)[0] for n in range(*unpack_from(">H", data, 76))]
    if starts != sorted(starts) or starts[-1] > len(data):
        raise ValueError("the records are out of order, or cut off")
    records = [data[start:end] for start, end in pairwise([*starts, len(data)])]
    head = records[0]
    compression, size, count, is_encrypted = unpack_from(">H2xIH2xH", head)
    if is_encrypted:
        raise UnreadableFileError("It is encrypted with DRM; use a copy without DRM.")
    if compression not in (_PLAIN, _PALM_DOC):
        raise UnreadableFileError(
            "Its compression is not supported; convert it with Calibre: "
            "ebook-convert FILE book.epub."
        )
    head_size, code_page, version = unpack_from(">I4xI4xI", head, 20)
    trailers = unpack_from(">H", head, 242)[0] if head_size >= 228 and version >= 5 else 0
    markup = bytearray()
    for record in records[1 : count + 1]:
        packed = _without_trailers(record, trailers)
        markup += _unpacked(packed) if compression == _PALM_DOC else packed
        limits.check_bytes(len(markup), limits.MAX_TEXT_BYTES, "of text")
    for flows in (record for record in records[count + 1 :] if record.startswith(b"FDST")):
        size = unpack_from(">I", flows, 16)[0] if version >= 8 else size  # style sheets follow
    encoding = "utf-8" if code_page == 65001 else "cp1252"
    name_start, name_size = unpack_from(">II", head, 84)
    name = head[name_start : name_start + name_size].decode(encoding, "replace")
    text = _WRAPPING.sub("", markup[:size].decode(encoding, "replace").replace("\0", ""))
    title, paragraphs = html.from_text(text)
    return gutenberg.book_title(one_line(name)) or title, [
        p._replace(line=None) for p in paragraphs
    ]


def _without_trailers(record: bytes, flags: int) -> bytes:
    """Each flag but the lowest adds an entry that ends with its own size, in 7-bit digits."""
    for _ in range((flags >> 1).bit_count()):
        size = 0
        for byte in record[-4:]:
            size = (0 if byte & 0x80 else size << 7) | byte & 0x7F
        record = record[: len(record) - size]
    return record[: -(record[-1] & 3) - 1] if flags & 1 else record


def _unpacked(record: bytes) -> bytearray:
    """PalmDOC's compression: literal bytes, a space with a letter, or a copy of earlier bytes."""
    text, stream = bytearray(), iter(record)
    for byte in stream:
        if 1 <= byte <= 8:
            text += bytes(next(stream, 0) for _ in range(byte))
        elif byte < 0x80:
            text.append(byte)
        elif byte >= 0xC0:
            text += bytes((0x20, byte ^ 0x80))
        else:
            pair = (byte << 8 | next(stream, 0)) & 0x3FFF
            for _ in range((pair & 7) + 3):
                text.append(text[-(pair >> 3)])
    return text
