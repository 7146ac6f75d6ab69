"""Vectors on disk, one file for each model, keyed by the text that they stand for.

The file is only ever appended to, and each record has its checksum. So a stopped run, a second
process or any damage loses the records concerned and no others.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from library.cache import cache_folder, make_private_folder

MAX_BYTES = 1 << 30  # about 700 novels; past it, the store starts again
_MARK = b"\xffvec1\xff"
_KEY_BYTES = 16
Stored = NDArray[np.float16]


def key_of(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=_KEY_BYTES).digest()


class VectorStore:
    def __init__(self, model: str) -> None:
        self._path = cache_folder("vectors") / model
        self.vectors: dict[bytes, Stored] = {}
        with contextlib.suppress(OSError):
            if self._path.stat().st_size > MAX_BYTES:
                self._path.unlink()
            for record in self._path.read_bytes().split(_MARK):
                if len(record) > _KEY_BYTES and record[:4] == _checksum(record[4:]):
                    vector = np.frombuffer(record, np.float16, offset=4 + _KEY_BYTES)
                    self.vectors[record[4 : 4 + _KEY_BYTES]] = vector

    def add(self, vectors: Mapping[bytes, Stored]) -> None:
        self.vectors.update(vectors)
        bodies = (key + vector.tobytes() for key, vector in vectors.items())
        records = b"".join(_MARK + _checksum(body) + body for body in bodies) + _MARK
        with contextlib.suppress(OSError):  # a full or read-only cache only costs time
            make_private_folder(self._path.parent)
            with open(self._path, "ab", buffering=0, opener=_private) as stream:
                stream.write(records)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4)
