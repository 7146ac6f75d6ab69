"""Load py3langid's model. Unpacking it takes half a second, so the cache keeps it unpacked."""

import io
import lzma
import os
import zipfile
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import stringzilla
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

from library.cache import cache_folder, make_private_folder


@cache
def identifier() -> LanguageIdentifier:
    """For the languages that have a code of two letters."""
    arrays = _arrays()
    loaded = LanguageIdentifier(
        arrays["ptc"],
        arrays["pc"],
        arrays["classes"].tolist(),
        memoryview(arrays["nextmove"]),
        memoryview(arrays["out_feat"]),
        tk_row=memoryview(arrays["nextmove_row"]),
    )
    loaded.set_languages([code for code in loaded.labels if len(code) == 2])
    return loaded


def _arrays() -> dict[str, Any]:
    packed = (MODEL_DIR / MODEL_FILE).read_bytes()
    path = cache_folder("languages") / f"{stringzilla.hash(packed):016x}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as kept:
        return dict(np.load(kept))  # a zip archive, whose checksums show any damage
    unpacked = lzma.decompress(packed)
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        make_private_folder(path.parent)
        draft.write_bytes(unpacked)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
    return dict(np.load(io.BytesIO(unpacked)))
