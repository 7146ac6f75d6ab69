"""Tells a file's format from its first bytes, then from its extension."""

import re
from pathlib import Path

from library.errors import UnreadableFileError
from library.formats.registry import FORMATS, OLD_OFFICE, REFUSED, TEXT, ZIP, Format

HEAD_BYTES = 1024

_BY_EXTENSION = {extension: entry for entry in FORMATS for extension in entry.extensions.split()}


def detect_format(path: Path, head: bytes) -> Format:
    def starts_with(signature: bytes) -> bool:
        return bool(signature and re.match(signature, head, re.DOTALL))

    named = _BY_EXTENSION.get(path.suffix.lower(), TEXT)
    if starts_with(ZIP):
        return _zipped_format(path)
    if starts_with(OLD_OFFICE) and named.name in ("XLS", "DOC", "PPT"):
        return named
    if starts_with(OLD_OFFICE) and named.container == "zip":
        raise UnreadableFileError(
            "It is password-protected, or in an old Office format; "
            f"save it as {named.name} with no password."
        )
    if named.name == "PDF" and b"%PDF-" in head:  # a mailer's lines may come before it
        return named
    signed = next((entry for entry in FORMATS if starts_with(entry.signature)), TEXT)
    if signed.container == "binary":
        return signed
    for signature, reason in REFUSED.items():
        if starts_with(signature):
            raise UnreadableFileError(reason)
    if named.name == "XLS":  # what many programs export under this name is a page, or tabbed text
        return _BY_EXTENSION[".html" if head.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<" else ".csv"]
    if named.name == "DOC" and (signed is not TEXT or b"\0" not in head):  # Word opens anything
        return signed
    if named.container != "text":
        raise UnreadableFileError(
            f"It is damaged, or is not really {named.name}; replace it with a good copy."
        )
    return signed if named is TEXT else named


def _zipped_format(path: Path) -> Format:
    from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

    with ZipFile(path) as archive:
        names = archive.namelist()
        declared = archive.NameToInfo.get("mimetype")
        if declared and declared.compress_type in (ZIP_STORED, ZIP_DEFLATED):
            with archive.open(declared) as member:
                names.append(member.read(100).decode(errors="replace"))
    for entry in FORMATS:
        if entry.member and any(name.startswith(entry.member) for name in names):
            return entry
    raise UnreadableFileError(
        "It is a ZIP archive, and no document of a known format; unpack it into the folder."
    )
