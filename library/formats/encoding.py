"""Turns bytes into text. What a file declares is ignored, because it is so often wrong."""

import codecs
import re

from library.errors import UnreadableFileError
from library.formats.code_pages import guess_code_page

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 16_384
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_WIDE_TEXT = re.compile(
    "[\t-\r -\u06ff\u0900-\u097f\u0e00-\u0e7f\u1e00-\u206f\u3000-\u30ff\u4e00-\u9fff"
    "\uac00-\ud7a3\uff00-\uffef]"
)
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]*m")  # in saved terminal output
_STRAY_BYTES = re.compile("[\udc80-\udcff]")


def decode(data: bytes) -> str:
    """The text, with `\\n` as its only line end."""
    text = _decode(data).rstrip("\0\x1a")
    sample = text[:_SAMPLE_BYTES]
    if len(_CONTROLS.findall(sample)) > max(1, len(sample) / 50):
        raise UnreadableFileError(
            "It holds binary data, not text; save it as text, HTML, EPUB, DOCX or PDF."
        )
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    for line_end in "\r\x85\u2028\u2029":
        text = text.replace(line_end, "\n")
    return _COLOUR_CODES.sub("", text).replace("\ufeff", "").replace("\0", "")


def _decode(data: bytes) -> str:
    for mark, codec in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(codec, "replace")
    if wide := _wide_codec(data[:_SAMPLE_BYTES]):
        return data.decode(wide, "replace")
    if data.isascii() and b"\x1b$B" in data:
        return data.decode("iso2022_jp", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        if _is_mostly_utf8(data, error.start):
            return _STRAY_BYTES.sub(_as_western, data.decode(errors="surrogateescape"))
    return data.decode(guess_code_page(data), "replace")


def _wide_codec(sample: bytes) -> str | None:
    """UTF-16 or UTF-32 without a byte order mark."""
    if not _CONTROLS.search(sample.rstrip(b"\0").decode("latin-1")):
        return None
    for codec in ("utf-32-le", "utf-32-be"):
        if not _NOT_TEXT.search(sample.decode(codec, "replace")):
            return codec
    readings = {codec: sample.decode(codec, "replace") for codec in ("utf-16-le", "utf-16-be")}
    # Any bytes read as ideographs. Only the right byte order also has spaces or stops.
    breaks = {codec: len(re.findall("[ \n。，、]", text)) for codec, text in readings.items()}
    codec = max(breaks, key=lambda codec: (breaks[codec], readings[codec].isascii()))
    text = readings[codec]
    has_breaks = breaks[codec] > len(text) / 100 or text.isascii()
    return codec if has_breaks and len(_WIDE_TEXT.findall(text)) >= 0.9 * len(text) else None


def _is_mostly_utf8(data: bytes, first_error: int) -> bool:
    start = max(0, first_error - 4 * _SAMPLE_BYTES)
    text = data[start : first_error + 4 * _SAMPLE_BYTES].decode(errors="surrogateescape")
    stray = len(_STRAY_BYTES.findall(text))
    well_formed = len(text) - len(text.encode("ascii", "ignore")) - stray
    return well_formed >= 2 * stray


def _as_western(stray: re.Match[str]) -> str:
    """Stray bytes in UTF-8 are most often a passage pasted from a Windows editor."""
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace")


def repair_mojibake(text: str) -> str:
    """Undoes UTF-8 that was read as a Western code page: `Ã©` becomes `é`."""
    for codec in ("cp1252", "latin-1"):
        try:
            return text.encode(codec).decode()
        except UnicodeError:
            continue
    return text
