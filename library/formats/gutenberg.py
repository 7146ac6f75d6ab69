"""Finds Project Gutenberg's header and licence, which are not part of the book."""

import contextlib
import re

from library.chapters import Paragraph

_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT", re.I
)
_END = re.compile(r"(?:\*\*\* ?)?END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.I)
# An indented second line is a subtitle, unless the first one is full.
_TITLE = re.compile(r"^Title: *(\S.{55,}\n +\S.*|\S.*)", re.M)
_HEADER_CHARS = 20_000


def strip_text(text: str) -> tuple[str, str]:
    """The header's title, and the book, whose lines keep their numbers."""
    title = ""
    if start := _START.search(text, 0, _HEADER_CHARS):
        # The marker may wrap onto a second line.
        rest = re.compile(r".*\*\*\*.*|.*\n.*\*\*\* *$|.*", re.M).match(text, start.end())
        header = text[: rest.end() if rest else start.end()]
        title = _title_in(header)
        text = "\n" * header.count("\n") + text[len(header) :]
    for line in re.finditer(r"\n *(?=\*\*\*|End of|END OF)", text):
        if _END.match(text, line.end()):
            return title, text[: line.start()]
    return title, text


def strip_paragraphs(paragraphs: list[Paragraph]) -> tuple[str, list[Paragraph]]:
    """The same for formats whose text comes in paragraphs."""
    start = next((i + 1 for i, p in enumerate(paragraphs[:100]) if _START.search(p.text)), 0)
    ends = (i for i in range(start, len(paragraphs)) if _END.match(paragraphs[i].text))
    title = _title_in("\n".join(paragraph.first_line for paragraph in paragraphs[:start]))
    return title, paragraphs[start : next(ends, None)]


def _title_in(header: str) -> str:
    match = _TITLE.search(header)
    return " ".join(_respelled(match[1]).split()) if match else ""


def _respelled(title: str) -> str:
    """The project put headers in UTF-8 above some books in Latin-1."""
    with contextlib.suppress(UnicodeError):
        return title.encode("cp1252").decode()
    return title


def book_title(page_title: str) -> str:
    """`The Project Gutenberg eBook of Emma, by Jane Austen` gives `Emma`."""
    match = re.match(r"The Project Gutenberg e-?(?:Book|text)(?: of|,) (.+)", page_title, re.I)
    return match[1].split(", by ")[0] if match else page_title.removesuffix(" | Project Gutenberg")
