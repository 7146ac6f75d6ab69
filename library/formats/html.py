"""Reads HTML, as a stream of tags: no tree is built, and nothing is fetched."""

import re
from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from library.chapters import Paragraph
from library.formats import gutenberg, limits
from library.formats.encoding import decode
from library.formats.lines import LineJoiner, one_line
from library.formats.text import split_paragraphs

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ITEMS = {"li", "tr", "dd", "blockquote"}
_BLOCKS = {
    *_HEADINGS,
    *_ITEMS,
    *("address", "article", "aside", "body", "caption", "center", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "main"),
    *("nav", "ol", "option", "p", "pre", "section", "summary", "table", "ul"),
}
_UNREAD = {"script", "style", "template", "title", "rp", "rt"}
# In XHTML these may close themselves; an HTML parser would take the rest of the file for content.
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe)\b[^<>]*/>", re.I)
_BREAK = "\0"  # decoded text never holds one
_CELL = "\x01"


def read(path: Path) -> tuple[str, list[Paragraph]]:
    return from_text(decode(path.read_bytes()))


def from_text(markup: str) -> tuple[str, list[Paragraph]]:
    page = parse(markup)
    title, paragraphs = gutenberg.strip_paragraphs(page.paragraphs)
    return title or gutenberg.book_title(one_line(page.title)), paragraphs


def parse(markup: str) -> "Page":
    limits.check(markup.count("<"), limits.MAX_TAGS, "tags")
    page = Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    data = _SELF_CLOSED.sub("", markup).encode(errors="replace") + b" "
    # Fed in pieces, so that a refusal stops the parser at once.
    for start in range(0, len(data), 65_536):
        parser.feed(data[start : start + 65_536])
    parser.close()
    return page


class Page:
    """Collects paragraphs from the parser's events."""

    def __init__(self) -> None:
        self.title = ""
        self.paragraphs: list[Paragraph] = []
        self.anchors: dict[str, int] = {}  # the paragraph that each id leads to
        self._pieces: list[str] = []
        self._depth = 0
        self._unread_depth = 0
        self._in_title = False
        self._level = 0
        self._open_items = 0
        self._open_pres = 0
        self._joiner = LineJoiner("", keep_hyphens=True)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > limits.MAX_HTML_NESTING:
            raise limits.too_deep(limits.MAX_HTML_NESTING)
        if self._unread_depth:
            return
        if tag in _BLOCKS:
            self._end_paragraph()
        if anchor := attributes.get("id") or attributes.get("name"):
            self.anchors.setdefault(anchor, len(self.paragraphs))
        if tag in _UNREAD or (tag == "span" and _is_page_number(attributes)):
            self._unread_depth = self._depth
            self._in_title = tag == "title" and not self.title and not self.paragraphs
        elif tag == "br":
            self._pieces.append("\n" if self._open_pres else _BREAK)
        elif tag in ("td", "th"):
            self._pieces.append(_CELL)
        self._level = _HEADINGS.get(tag, 0 if tag == "p" else self._level)
        self._open_items += tag in _ITEMS
        self._open_pres += tag == "pre"

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._unread_depth:
            if self._depth < self._unread_depth:
                self._unread_depth, self._in_title = 0, False
            return
        if tag in _BLOCKS:
            self._end_paragraph()
        if tag in _HEADINGS:
            self._level = 0
        self._open_items -= tag in _ITEMS
        self._open_pres -= tag == "pre"

    def data(self, text: str) -> None:
        if self._in_title:
            self.title += text
        elif not self._unread_depth:
            self._pieces.append(text)

    def close(self) -> None:
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        if not self._pieces:
            return
        text = " | ".join(filter(str.strip, "".join(self._pieces).split(_CELL)))
        self._pieces.clear()
        if self._open_pres:
            self.paragraphs += [p._replace(line=None) for p in split_paragraphs(text)]
            return
        # Two line breaks in a row are how old pages end a paragraph.
        for stretch in [text] if self._level else re.split(rf"{_BREAK}\s*{_BREAK}", text):
            lines = [line for part in stretch.split(_BREAK) if (line := self._unwrapped(part))]
            if lines:
                self.paragraphs.append(
                    Paragraph(
                        " ".join(lines),
                        first_break=len(lines[0]) if len(lines) > 1 else 0,
                        indented=self._open_items > 0,
                        level=self._level,
                    )
                )
        limits.check(len(self.paragraphs), limits.MAX_LINES, "paragraphs")

    def _unwrapped(self, source: str) -> str:
        lines = [stripped for line in source.split("\n") if (stripped := line.strip())]
        return self._joiner.join(lines) if lines else ""


def _is_page_number(attributes: Mapping[str, str]) -> bool:
    """Printed page numbers sit in the middle of sentences."""
    roles = " ".join(attributes.get(name, "") for name in ("class", "epub:type", "role"))
    return not {"pagenum", "pagebreak", "doc-pagebreak"}.isdisjoint(roles.split())
