"""Walks an OpenDocument's text: its paragraphs, lists, tables, frames and notes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from library.chapters import Paragraph
from library.formats import html, inline
from library.formats.archive import Archive, Element, resolve
from library.formats.boxes import Box, BoxRow, box_paragraphs
from library.formats.numerals import MAX_LEVELS, Counters
from library.formats.odt.styles import Properties, Styles
from library.formats.office import attribute, attributes, number, tag_of
from library.formats.prose import TITLE_LEVEL, Notes, named_level, styled

_UNREAD = {
    *("tracked-changes", "annotation", "ruby-text", "number", "hidden-text", "binary-data"),
    *("page-number", "page-count", "desc", "title", "forms"),
}
_SIGNS = {"tab": "\t", "line-break": "\n"}
_MAX_REPEATS = 64  # of a space or a cell


class _List(NamedTuple):
    style: str
    counters: Counters
    depth: int


@dataclass
class _Text:
    is_bold: bool = True
    aside: list[Element] = field(default_factory=list)  # frames, which must not cut a sentence


class Body:
    def __init__(self, archive: Archive, styles: Styles) -> None:
        self._archive, self._styles = archive, styles
        self._notes, self._outline = Notes(), Counters()
        self._lists: dict[str, Counters] = {}  # by id, and the last of each style
        self._marker: str | None = None  # waits for its item's first paragraph

    def noted(self, parent: Element) -> Iterator[Paragraph]:
        for group in self._groups(parent, None):
            yield from [*group, *self._notes.take()]

    def inside(self, elements: Iterable[Element]) -> list[Paragraph]:
        return [paragraph for group in self._groups(elements, None) for paragraph in group]

    def _groups(
        self, elements: Iterable[Element], outer: _List | None
    ) -> Iterator[list[Paragraph]]:
        """What each paragraph and each table gives."""
        for element in elements:
            tag = tag_of(element)
            if tag in ("p", "h"):
                yield self._paragraph(element)
            elif tag == "list":
                yield from self._list(element, outer)
            elif tag == "table":
                yield box_paragraphs(list(self._rows(element, is_header=False)))
            elif tag not in _UNREAD and attribute(element, "display") != "none":
                yield from self._groups(element, None)

    def _list(self, element: Element, outer: _List | None) -> Iterator[list[Paragraph]]:
        own = attributes(element)
        if outer:
            depth = min(outer.depth + 1, MAX_LEVELS - 1)
            opened = _List(own.get("style-name", outer.style), outer.counters, depth)
        else:
            style = own.get("style-name", "")
            last = style if own.get("continue-numbering") == "true" else "#"
            counters = self._lists.get(own.get("continue-list", last)) or Counters()
            self._lists[style] = self._lists[own.get("id", style)] = counters
            opened = _List(style, counters, 0)
        for item in element:
            if tag_of(item) == "list-item" and len(item) and tag_of(item[0]) != "list":
                if start := attribute(item, "start-value"):
                    opened.counters.restart(opened.depth, number(start, 1))
                style = opened.style or self._style(item[0]).get("list", "")
                self._marker = opened.counters.next(opened.depth, self._styles.lists.get(style, {}))
            yield from self._groups(item, opened)

    def _rows(self, parent: Element, *, is_header: bool) -> Iterator[BoxRow]:
        for element in parent:
            tag = tag_of(element)
            if tag != "table-row":
                yield from self._rows(element, is_header=is_header or tag == "table-header-rows")
                continue
            boxes: list[Box] = []
            for cell in element.iterchildren("{*}table-cell"):
                own = attributes(cell)
                across, down, count = (
                    number(own.get(f"number-{name}"), 1)
                    for name in ("columns-spanned", "rows-spanned", "columns-repeated")
                )
                boxes += [Box(self.inside(cell), across, down, is_header)] * min(
                    count, _MAX_REPEATS
                )
            yield BoxRow(boxes)

    def _style(self, element: Element) -> Properties:
        return self._styles.of(attribute(element, "style-name"))

    def _paragraph(self, element: Element) -> list[Paragraph]:
        properties, found = self._style(element), _Text()
        marker, self._marker = self._marker, None
        style = properties.get("name", "")
        level = named_level(style)
        if tag_of(element) == "h":
            own = attributes(element)
            depth = min(number(own.get("outline-level"), 1), MAX_LEVELS) or 1
            level = TITLE_LEVEL + depth if level != TITLE_LEVEL else level
            if marker is None and properties.get("list") != "" and "is-list-header" not in own:
                marker = self._outline.next(depth - 1, self._styles.outline)
        text = self._text(element, properties, found)
        paragraphs = styled(text, style=style, level=level, marker=marker, is_bold=found.is_bold)
        return paragraphs + self.inside(found.aside)

    def _text(self, element: Element, properties: Properties, found: _Text) -> str:
        is_struck = properties.get("text-line-through-style", "none") != "none"
        is_gone = is_struck or properties.get("display") == "none"
        position = properties.get("text-position", "0%").partition(" ")[0]

        def own(text: str | None) -> str:
            if not text or is_gone:
                return ""
            text = text.replace("\n", " ")
            found.is_bold &= properties.get("font-weight") == "bold" or text.isspace()
            if not position.strip("0%"):
                return text
            return inline.down(text) if position.startswith(("sub", "-")) else inline.up(text)

        pieces = [own(element.text)]
        for child in element:
            if not is_gone or tag_of(child) in ("span", "a"):
                pieces.append(self._child(child, properties, found))
            pieces.append(own(child.tail))
        return "".join(pieces)

    def _child(self, child: Element, properties: Properties, found: _Text) -> str:
        tag = tag_of(child)
        if tag == "s":
            return " " * min(number(attribute(child, "c"), 1), _MAX_REPEATS)
        if tag == "note":
            is_endnote = attribute(child, "note-class") == "endnote"
            return self._notes.call(
                self.inside(child.findall("{*}note-body")), is_endnote=is_endnote
            )
        if tag == "frame" and (embedded := child.find("{*}object")) is not None:
            return self._formula(attribute(embedded, "href"))
        if ":drawing:" in str(child.tag):
            found.aside.append(child)
            return ""
        if tag in _SIGNS or (tag in _UNREAD and tag != "title"):
            return _SIGNS.get(tag, "")
        text = self._text(child, properties | self._style(child), found)
        return inline.linked(text, attribute(child, "href")) if tag == "a" else text

    def _formula(self, link: str) -> str:
        name = resolve("", f"{link}/content.xml")
        markup = self._archive.read(name).decode(errors="replace") if name in self._archive else ""
        if "<math" not in markup[:500]:
            return ""
        markup = re.sub(r">\s+<", "><", markup[markup.index("<math") :])
        return " ".join(paragraph.text for paragraph in html.parse(markup).paragraphs)
