"""Reads a mailbox, with a chapter for each message."""

import re
from email.utils import parseaddr
from pathlib import Path

from library.chapters import Paragraph
from library.errors import UnreadableFileError
from library.formats import limits, mail, unread
from library.formats.loading import explained

# Not every mailer escapes a "From " that starts a line of the body, but no header follows that.
_SEPARATOR = re.compile(rb"^From (?:[^\n]*\d:\d\d[^\n]*|-?\r?)\n(?=[!-9;-~]+:)", re.M)
_ESCAPED = re.compile(rb"^>(?=>*From )", re.M)
_DAY = re.compile(r"\d{1,2} \w{3} \d{4}")


def read(path: Path) -> tuple[str, list[Paragraph]]:
    paragraphs: list[Paragraph] = []
    for number, source in enumerate(filter(None, _SEPARATOR.split(mail.source_of(path))), 1):
        try:
            with explained():
                paragraphs += _message(_ESCAPED.sub(b"", source))
        except unread.PassingFaultError:
            raise
        except UnreadableFileError as error:
            unread.current().unread.append(f"Message {number}: {error}")
        limits.check(len(paragraphs), limits.MAX_LINES, "paragraphs")
    return path.stem, paragraphs


def _message(source: bytes) -> list[Paragraph]:
    message = mail.parse(source)
    sender = mail.header(message, "From")
    day = _DAY.findall(mail.header(message, "Date"))
    place = ", ".join(filter(None, [next(filter(None, parseaddr(sender)), sender), *day]))
    subject = mail.header(message, "Subject") or "(no subject)"
    body = [p._replace(place=p.place or place, indented=True) for p in mail.paragraphs_of(message)]
    return [Paragraph(subject, level=1, place=place), *body]
