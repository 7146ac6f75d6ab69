"""Reads PowerPoint: each slide's text, tables and charts, then its speaker's notes."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from library.chapters import Paragraph
from library.formats import inline
from library.formats.archive import Archive, Element
from library.formats.boxes import Box, BoxRow, box_paragraphs
from library.formats.drawings import drawing
from library.formats.equations import equation
from library.formats.numerals import MAX_LEVELS, Counters, Level
from library.formats.office import attribute, main_part, number, relations, tag_of, targets
from library.formats.prose import styled
from library.formats.slides import slide_paragraphs

_ON = ("1", "true")
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr")
_FIRST = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def read(path: Path) -> tuple[str, list[Paragraph]]:
    title = ""
    paragraphs: list[Paragraph] = []
    with ZipFile(path) as zip_file:
        archive = Archive(zip_file)
        for count, name in enumerate(_slide_names(archive), 1):
            slide = _Slide(archive, name)
            notes = [
                p for n in targets(slide.related, "notesSlide") for p in _Slide(archive, n).body
            ]
            paragraphs += slide_paragraphs(
                count, slide.title, slide.body, notes, is_hidden=slide.is_hidden
            )
            title = slide.title if count == 1 else title
    # The properties mostly say "PowerPoint Presentation", or keep a template's title.
    return title, paragraphs


def _slide_names(archive: Archive) -> Iterator[str]:
    main = main_part(archive, "ppt/presentation.xml")
    related = relations(archive, main)
    for slide in archive.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        yield from (related[str(v)].target for key, v in slide.items() if str(key).endswith("}id"))


class _Slide:
    def __init__(self, archive: Archive, name: str) -> None:
        root = archive.xml(name)
        self._archive = archive
        self.related = relations(archive, name)
        self.is_hidden = root.get("show") in ("0", "false")
        self.title = ""
        self.body = list(self._shapes(root))

    def _shapes(self, parent: Element) -> Iterator[Paragraph]:
        for shape in parent:
            tag = tag_of(shape)
            if tag == "Fallback" or attribute(shape.find("*/{*}cNvPr"), "hidden") in _ON:
                continue
            if tag == "sp":
                role = attribute(shape.find("*/{*}nvPr/{*}ph"), "type")
                if role in _TITLES and not self.title:
                    self.title = " ".join(paragraph.text for paragraph in self._text(shape))
                elif role not in _FURNITURE:
                    yield from self._text(shape)
            elif tag == "tbl":
                yield from self._table(shape)
            elif tag in ("chart", "relIds"):
                yield from drawing(shape, self._archive, self.related)
            else:
                yield from self._shapes(shape)

    def _table(self, table: Element) -> list[Paragraph]:
        has_header = attribute(table.find("{*}tblPr"), "firstRow") in _ON
        rows: list[BoxRow] = []
        for row in table.iterfind("{*}tr"):
            rows.append(BoxRow([]))
            for cell in row.iterfind("{*}tc"):
                if cell.get("hMerge") not in _ON and cell.get("vMerge") not in _ON:
                    across, down = number(cell.get("gridSpan"), 1), number(cell.get("rowSpan"), 1)
                    is_header = has_header and len(rows) == 1
                    rows[-1].boxes.append(Box(list(self._text(cell)), across, down, is_header))
        return box_paragraphs(rows)

    def _text(self, shape: Element) -> Iterator[Paragraph]:
        counters = Counters()
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            text = "".join(map(self._run, paragraph))
            if not text.strip():
                continue
            depth = min(number(attribute(paragraph.find("{*}pPr"), "lvl"), 0), MAX_LEVELS - 1)
            numbered = paragraph.find("{*}pPr/{*}buAutoNum")
            if numbered is None:
                counters.forget(depth)
                yield from styled(text, marker="" if depth else None)
            else:
                yield from styled(
                    text, marker=counters.next(depth, {depth: _level(numbered, depth)})
                )

    def _run(self, run: Element) -> str:
        tag = tag_of(run)
        if tag not in ("r", "fld"):
            return "\n" if tag == "br" else equation(run) if tag == "m" else ""
        text, properties = run.findtext("{*}t") or "", run.find("{*}rPr")
        if properties is None:
            return text
        if properties.get("strike", "noStrike") != "noStrike":
            return ""
        if (shift := properties.get("baseline", "0")).strip("0%"):
            return inline.down(text) if shift.startswith("-") else inline.up(text)
        link = self.related.get(attribute(properties.find("{*}hlinkClick"), "id"))
        return inline.linked(text, link.target) if link else text


def _level(numbered: Element, depth: int) -> Level:
    """From a scheme such as "alphaLcParenR"."""
    scheme = numbered.get("type", "")
    pattern = "({})" if "Both" in scheme else "{})" if "Paren" in scheme else "{}."
    start = number(numbered.get("startAt"), 1)
    return Level(pattern.format(f"%{depth + 1}"), _FIRST.get(scheme[:7], "1"), start)
