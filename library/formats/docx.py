"""Reads Word documents: the body with its tables and text boxes, then the notes."""

import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from library.chapters import Paragraph
from library.formats.archive import Archive, Element, resolve, text_of
from library.formats.lines import one_line

_TITLE_LEVEL = 1  # Word's headings rank below it
_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
# Properties, text that tracked changes remove, a drawing's second copy, and reading aids.
_UNREAD = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}


def read(path: Path) -> tuple[str, list[Paragraph]]:
    with ZipFile(path) as zip_file:
        archive = Archive(zip_file)
        levels = (
            _style_levels(archive.xml("word/styles.xml")) if "word/styles.xml" in archive else {}
        )
        paragraphs = [
            paragraph
            for name in (_main_part(archive), "word/footnotes.xml", "word/endnotes.xml")
            if name in archive
            for paragraph in _paragraphs(archive.xml(name), levels)
        ]
        # The properties often keep a template's title, so the printed one comes first.
        title = next((p.text for p in paragraphs if p.level == _TITLE_LEVEL), "")
        if not title and "docProps/core.xml" in archive:
            title = text_of(archive.xml("docProps/core.xml").find("{*}title"))
    return title, paragraphs


def _main_part(archive: Archive) -> str:
    for relation in archive.xml("_rels/.rels") if "_rels/.rels" in archive else ():
        if relation.get("Type", "").endswith("/officeDocument"):
            return resolve("", relation.get("Target", ""))
    return "word/document.xml"


def _style_levels(styles: Element) -> dict[str, int]:
    """Style ids are translated, but the names of built-in styles are always English."""
    levels: dict[str, int] = {}
    bases: dict[str, str] = {}
    for style in styles.iter("{*}style"):
        identifier = _attribute(style, "styleId")
        level = _named_level(_attribute(style.find("{*}name"), "val")) or _outline_level(style)
        if level is None:
            bases[identifier] = _attribute(style.find("{*}basedOn"), "val")
        else:
            levels[identifier] = level
    inherited = {style: levels.get(base, 0) for style, base in bases.items()}
    return {style: level for style, level in inherited.items() if level != _TITLE_LEVEL} | levels


def _named_level(name: str) -> int:
    if heading := re.fullmatch(r"heading ?([1-9])", name, re.I):
        return _TITLE_LEVEL + int(heading[1])
    return _TITLE_LEVEL if name.lower() == "title" else 0


def _outline_level(owner: Element) -> int | None:
    """Word counts from 0, and 9 means body text."""
    value = _attribute(owner.find("{*}pPr/{*}outlineLvl"), "val")
    if not value.isdecimal():
        return None
    return _TITLE_LEVEL + 1 + int(value) if int(value) < 9 else 0


def _paragraphs(parent: Element, levels: dict[str, int]) -> Iterator[Paragraph]:
    for element in parent:
        tag = _tag(element)
        if tag == "p":
            yield from _paragraph(element, levels)
        elif tag == "tr":
            cells = [list(_paragraphs(cell, levels)) for cell in element]
            row = [paragraph for cell in cells for paragraph in cell]
            if len(row) > 1 and all(len(cell) <= 1 for cell in cells):
                row = [Paragraph(" | ".join(paragraph.text for paragraph in row), indented=True)]
            yield from row
        elif tag not in _UNREAD:
            yield from _paragraphs(element, levels)


def _paragraph(element: Element, levels: dict[str, int]) -> Iterator[Paragraph]:
    boxes: list[Element] = []
    lines = [
        text for line in "".join(_runs(element, boxes)).split("\n") if (text := one_line(line))
    ]
    if lines:
        style = _attribute(element.find("{*}pPr/{*}pStyle"), "val")
        yield Paragraph(
            " ".join(lines),
            first_break=len(lines[0]) if len(lines) > 1 else 0,
            indented=element.find("{*}pPr/{*}numPr") is not None,
            level=_outline_level(element) or levels.get(style, _named_level(style)),
        )
    for box in boxes:
        yield from _paragraphs(box, levels)


def _runs(parent: Element, boxes: list[Element]) -> Iterator[str]:
    """A paragraph's own text. Text boxes are set aside, so as not to cut a sentence."""
    for element in parent:
        tag = _tag(element)
        if tag == "t":
            yield element.text or ""
        elif tag in _SIGNS:
            yield _SIGNS[tag]
        elif tag == "txbxContent":
            boxes.append(element)
        elif tag not in _UNREAD:
            yield from _runs(element, boxes)


def _tag(element: Element) -> str:
    """Without the namespace, which differs between strict and transitional files."""
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str:
    if element is None:
        return ""
    return next((str(v) for key, v in element.items() if str(key).endswith(f"}}{name}")), "")
