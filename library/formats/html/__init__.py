"""Reads HTML, as a stream of tags: no tree is built, and nothing is fetched."""

import re
from pathlib import Path

from lxml import etree

from library.chapters import Paragraph
from library.formats import gutenberg, limits
from library.formats.encoding import decode
from library.formats.html.page import LINE, Page
from library.formats.lines import one_line

__all__ = ["LINE", "Page", "from_text", "parse", "read"]

# In XHTML these may close themselves; an HTML parser would take the rest of the file for content.
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe)\b[^<>]*/>", re.I)
_PIECE_BYTES = 65_536


def read(path: Path) -> tuple[str, list[Paragraph]]:
    return from_text(decode(path.read_bytes()))


def from_text(markup: str) -> tuple[str, list[Paragraph]]:
    page = parse(markup)
    title, paragraphs = gutenberg.strip_paragraphs(page.paragraphs)
    return title or gutenberg.book_title(one_line(page.title)), paragraphs


def parse(markup: str, page: Page | None = None) -> Page:
    limits.check(markup.count("<"), limits.MAX_TAGS, "tags")
    page = page or Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    data = _SELF_CLOSED.sub("", markup).encode(errors="replace") + b" "
    # Fed in pieces, so that a refusal stops the parser at once.
    for start in range(0, len(data), _PIECE_BYTES):
        parser.feed(data[start : start + _PIECE_BYTES])
    parser.close()
    return page
