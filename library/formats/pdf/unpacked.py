"""Measure a PDF's compressed streams before pdfium unpacks them, as it does without any limit."""

import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator

from library.formats import limits

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_DICTIONARY_BYTES = 2000
_CHUNK_BYTES = 1 << 16


def check_streams(data: bytes) -> None:
    """Images are passed over: they may be large, and reading the text does not unpack them."""
    for stream in _STREAM.finditer(data):
        before = data[max(stream.start() - _DICTIONARY_BYTES, 0) : stream.start()]
        dictionary = before.rpartition(b" obj")[2]
        layers = len(re.findall(rb"/Fl(?:ateDecode)?\b", dictionary))
        if layers and not _IMAGE.search(dictionary):
            starts = range(stream.end(), len(data), _CHUNK_BYTES)
            chunks: Iterable[bytes] = (data[start : start + _CHUNK_BYTES] for start in starts)
            for _ in range(layers):
                chunks = _inflated(chunks)
            deque(chunks, maxlen=0)


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    size = 0
    for chunk in chunks:
        while chunk and not inflater.eof:
            try:
                piece = inflater.decompress(chunk, _CHUNK_BYTES)
            except zlib.error:
                return  # encrypted or damaged, which is for pdfium to say
            size += len(piece)
            limits.check_bytes(size, limits.MAX_UNPACKED_BYTES, "in one unpacked stream")
            yield piece
            chunk = inflater.unconsumed_tail
        if inflater.eof:
            return
