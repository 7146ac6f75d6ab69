"""Reads one e-mail: its headers, its body once, and the text of its attachments."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from itertools import groupby
from pathlib import Path
from typing import cast

from library.chapters import Paragraph
from library.formats import attachments, html, limits, unread
from library.formats.encoding import decode
from library.formats.lines import one_line
from library.formats.text import split_paragraphs

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
# Spaces added at a line's end would spoil headers and quoted-printable text.
_PADDING = re.compile(rb"(?<![ \t])[ \t]++(?=\r?\n)")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Mailers name the small set, and write the large one.
_SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}


def read(path: Path) -> tuple[str, list[Paragraph]]:
    message = parse(source_of(path))
    return header(message, "Subject"), list(paragraphs_of(message))


def source_of(path: Path) -> bytes:
    """The file's bytes, with what an editor or a relay does to them undone."""
    data = path.read_bytes()
    is_resaved = data.startswith(_BYTE_ORDER_MARKS) or b"\0" in data[:4]
    data = decode(data).encode() if is_resaved else data
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    return _PADDING.sub(b"", data).lstrip()


def parse(data: bytes) -> EmailMessage:
    return message_from_bytes(data, policy=policy.default)


def header(message: EmailMessage, name: str) -> str:
    # As free text: the parsers of addresses and dates drop or reject what is slightly malformed.
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    spelled = _text(raw[: limits.MAX_HEADER_CHARS].encode(errors="surrogateescape"), "")
    return one_line(str(policy.default.header_fetch_parse("Subject", spelled.replace("\n", ""))))


def paragraphs_of(message: EmailMessage) -> Iterator[Paragraph]:
    fields = [f"{name}: {value}" for name in _HEADERS if (value := header(message, name))]
    if fields:
        yield Paragraph("; ".join(fields), indented=True)
    yield from _content(message)


def text_of(part: EmailMessage) -> str:
    return _text(_bytes(part), part.get_content_charset() or "")


def _bytes(part: EmailMessage) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _text(data: bytes, charset: str) -> str:
    """The declared character set, unless the bytes belie it."""
    declared = _SUPERSETS.get(charset, charset or "ascii")
    for encoding in (declared,) if data.isascii() else ("utf-8", declared):
        with suppress(LookupError, ValueError):
            return "\n".join(data.decode(encoding).replace("\0", "").splitlines())
    return decode(data)


def _content(part: EmailMessage) -> Iterator[Paragraph]:
    kind, name = part.get_content_type(), part.get_filename() or ""
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        unread.current().unread.append("A message is encrypted; save it as text from your mailer.")
    elif part.is_multipart():
        parts = cast(list[EmailMessage], part.get_payload())
        if kind == "multipart/alternative":  # the last is the richest, and has the tables
            versions = (list(_content(p)) for p in reversed(parts) if _is_body(p))
            yield from next(filter(None, versions), [])
        else:
            for inner in parts:
                yield from paragraphs_of(inner) if kind == "message/rfc822" else _content(inner)
    elif kind in ("text/plain", "text/html") and not name:
        text = text_of(part)
        found = html.parse(text).paragraphs if kind == "text/html" else _plain(text)
        yield from (paragraph._replace(line=None, level=0) for paragraph in found)
    elif not _is_trimming(part):
        yield from attachments.read(name or f"unnamed.{part.get_content_subtype()}", _bytes(part))


def _is_body(part: EmailMessage) -> bool:
    return part.is_multipart() or part.get_content_type() in ("text/plain", "text/html")


def _is_trimming(part: EmailMessage) -> bool:
    """A digital signature, or a logo that the body shows."""
    is_shown = part.get_content_maintype() == "image" and "Content-ID" in part
    is_logo = is_shown and not part.is_attachment() and len(_bytes(part)) < 30_000
    return is_logo or part.get_content_subtype().endswith("signature")


def _plain(text: str) -> Iterator[Paragraph]:
    """A quoted paragraph keeps one `>`, and not one for each of its lines."""
    for is_quoted, lines in groupby(text.split("\n"), lambda line: line.startswith(">")):
        stretch = "\n".join(line.lstrip("> ") if is_quoted else line for line in lines)
        for paragraph in split_paragraphs(stretch):
            yield Paragraph(f"> {paragraph.text}", indented=True) if is_quoted else paragraph
