"""Tells a file's format from its first bytes, then from its extension."""

import re
from pathlib import Path
from typing import Literal

from library.errors import UnreadableFileError

Format = Literal["text", "markdown", "html", "epub", "docx", "pdf"]

HEAD_BYTES = 1024

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.I)
_UNSUPPORTED = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": (
        "It is an image; run OCR on it and save the text."
    ),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": (
        "It is an archive; unpack it into the folder."
    ),
    rb"\{\\rtf": "RTF is not supported; save it as DOCX or text.",
    rb".{60}BOOKMOBI": "Kindle books are not supported; convert it to EPUB.",
    _OFFICE_CONTAINER: "Old Office formats are not supported; save it as DOCX or PDF.",
}


def detect_format(path: Path, head: bytes) -> Format:
    extension = path.suffix.lower()
    if head.startswith(b"%PDF-") or (extension == ".pdf" and b"%PDF-" in head):
        return "pdf"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped_format(path)
    if extension == ".docx" and head.startswith(_OFFICE_CONTAINER):
        raise UnreadableFileError(
            "It is password-protected, or in the old Word format; save it as DOCX with no password."
        )
    for signature, reason in _UNSUPPORTED.items():
        if re.match(signature, head, re.DOTALL):
            raise UnreadableFileError(reason)
    if extension in (".pdf", ".epub", ".docx"):
        raise UnreadableFileError(
            f"It is damaged, or is not really {extension[1:].upper()}; replace it with a good copy."
        )
    if extension in (".md", ".markdown", ".mdown", ".mkd"):
        return "markdown"
    return "html" if extension in (".html", ".htm", ".xhtml") or _HTML_START.match(head) else "text"


def _zipped_format(path: Path) -> Format:
    from zipfile import ZipFile

    with ZipFile(path) as archive:
        names = archive.namelist()
    if "META-INF/container.xml" in names:
        return "epub"
    if any(name.startswith("word/") for name in names):
        return "docx"
    raise UnreadableFileError(
        "It is a ZIP archive but not an EPUB or DOCX file; unpack it, or save it as DOCX or PDF."
    )
