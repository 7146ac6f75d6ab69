"""Walks a Word document: its text, tables, text boxes and notes, then its pages' margins."""

from collections.abc import Iterator

from library.chapters import Paragraph
from library.formats.archive import Archive, Element
from library.formats.boxes import Box, BoxRow, box_paragraphs
from library.formats.docx.numbering import Numbering
from library.formats.docx.runs import UNREAD, Runs
from library.formats.docx.styles import Styles, heading_level, own_properties
from library.formats.drawings import drawing
from library.formats.office import attribute, number, relations, tag_of, targets
from library.formats.prose import Notes, in_margin, styled


class Body:
    def __init__(self, archive: Archive, main: str) -> None:
        self._archive, self._main = archive, main
        self._related = self._own = relations(archive, main)
        self._styles = Styles(self._root("styles"))
        self._numbering = Numbering(self._root("numbering"), self._styles)
        self._notes = Notes()
        self._uncalled: dict[tuple[str, str], Element] = {}
        self._note_related = {}
        for kind in ("footnote", "endnote"):
            root = self._root(f"{kind}s")
            self._note_related[kind] = relations(archive, self._part(f"{kind}s"))
            self._uncalled |= {
                (kind, attribute(n, "id")): n for n in (() if root is None else root)
            }

    def paragraphs(self) -> list[Paragraph]:
        found: list[Paragraph] = []
        for group in self._groups(self._archive.xml(self._main)):
            found += [*group, *self._notes.take()]
        for margin in ("header", "footer"):
            parts = (part for part in targets(self._own, margin) if part in self._archive)
            found += in_margin((p for part in parts for p in self._margin(part)), margin)
        return found

    def _part(self, kind: str) -> str:
        return next(targets(self._own, kind), f"word/{kind}.xml")

    def _root(self, kind: str) -> Element | None:
        return self._archive.xml(self._part(kind)) if self._part(kind) in self._archive else None

    def _margin(self, part: str) -> list[Paragraph]:
        self._related = relations(self._archive, part)
        return self._inside(self._archive.xml(part))

    def _inside(self, parent: Element) -> list[Paragraph]:
        return [paragraph for group in self._groups(parent) for paragraph in group]

    def _groups(self, parent: Element) -> Iterator[list[Paragraph]]:
        """What each paragraph and each table gives."""
        runs = None
        for element in parent:
            tag = tag_of(element)
            if tag == "p":
                runs = runs or Runs(self._styles, self._related, self._call_note)
                if (paragraphs := self._paragraph(element, runs)) is not None:
                    runs = None
                    yield paragraphs
            elif tag == "tbl":
                yield box_paragraphs(list(map(self._row, _children(element, "tr"))))
            elif tag not in UNREAD:
                yield from self._groups(element)

    def _paragraph(self, element: Element, runs: Runs) -> list[Paragraph] | None:
        """None if its end is deleted, so that it runs on into the next."""
        holder = element[0] if len(element) and tag_of(element[0]) == "pPr" else None
        own = own_properties(holder)
        properties = self._styles.of(own.get("pStyle", "")) | own
        runs.add(element, properties)
        is_gone = holder is not None and any(
            tag_of(mark) in ("del", "moveFrom")
            for marks in holder.iterchildren("{*}rPr")
            for mark in marks
        )
        if is_gone and (following := element.getnext()) is not None and tag_of(following) == "p":
            return None
        paragraphs = styled(
            "".join(runs.pieces),
            style=properties["name"],
            level=heading_level(properties),
            marker=None if is_gone else self._numbering.marker(properties),
            is_bold=runs.is_bold,
        )
        for box in runs.aside:
            is_text = tag_of(box) == "txbxContent"
            paragraphs += (
                self._inside(box) if is_text else drawing(box, self._archive, self._related)
            )
        return paragraphs

    def _call_note(self, reference: Element) -> str:
        kind = tag_of(reference).removesuffix("Reference")
        note = self._uncalled.pop((kind, attribute(reference, "id")), None)
        related, self._related = self._related, self._note_related[kind]
        paragraphs = [] if note is None else self._inside(note)
        self._related = related
        return self._notes.call(paragraphs, is_endnote=kind == "endnote")

    def _row(self, row: Element) -> BoxRow:
        settings = _settings(row, "trPr")
        if "del" in settings:
            return BoxRow([])
        is_header = settings.get("tblHeader", "0") not in ("0", "false")
        skipped = number(settings.get("gridBefore"), 0)
        boxes = [Box([], skipped)] if skipped else []
        for cell in _children(row, "tc"):
            spans = _settings(cell, "tcPr")
            columns = number(spans.get("gridSpan"), 1) * (
                spans.get("hMerge", "restart") == "restart"
            )
            rows = int(spans.get("vMerge", "restart") == "restart")
            boxes.append(Box(self._inside(cell), columns, rows, is_header))
        return BoxRow(boxes)


def _children(parent: Element, tag: str) -> Iterator[Element]:
    """Content controls may wrap them."""
    for child in parent:
        if tag_of(child) == tag:
            yield child
        elif tag_of(child) in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _children(child, tag)


def _settings(element: Element, holder: str) -> dict[str, str]:
    holders = element.iterchildren(f"{{*}}{holder}")
    return {tag_of(child): attribute(child, "val") for found in holders for child in found}
