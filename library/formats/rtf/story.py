"""Gathers one stream of an RTF file's text, such as its body or a note, into paragraphs."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

from library.chapters import Paragraph
from library.formats.boxes import Box, BoxRow, box_paragraphs
from library.formats.prose import TITLE_LEVEL, Notes, named_level, styled

_BODY_TEXT = 9  # as an outline level; the others count from 0
_SAME_EDGE_TWIPS = 30

_Edge = tuple[int, frozenset[str]]  # a cell's right edge, and how it is merged
_Row = tuple[list[list[Paragraph]], list[_Edge], bool]


class Story:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.marker: str | None = None
        self.is_bold = True
        self.notes = Notes()
        self.aside: list[Paragraph] = []  # text boxes, which must not cut a sentence
        self._paragraphs: list[Paragraph] = []
        self._rows: list[_Row] = []
        self._cells: list[list[Paragraph]] = [[]]
        self._edges: list[_Edge] = []
        self._merges: set[str] = set()
        self._is_header = False

    def end_paragraph(self, settings: Mapping[str, int], style: str) -> None:
        outline = settings.get("outlinelevel", _BODY_TEXT)
        level = named_level(style) or (TITLE_LEVEL + 1 + outline) * (0 <= outline < _BODY_TEXT)
        text = "".join(self.pieces)
        found = styled(text, style=style, level=level, marker=self.marker, is_bold=self.is_bold)
        found += self.aside
        self.pieces, self.marker, self.is_bold, self.aside = [], None, True, []
        if settings.get("intbl"):
            self._cells[-1] += found
        else:
            self._end_table()
            self._paragraphs += [*found, *self.notes.take()]

    def table_word(self, word: str, number: int) -> None:
        if word == "cell":
            self._cells.append([])
        elif word == "row":
            self._rows.append((self._cells[:-1], self._edges, self._is_header))
            self._cells = [self._cells[-1]]
        elif word == "trowd":
            self._edges, self._is_header = [], False
        elif word == "trhdr":
            self._is_header = True
        elif word == "cellx":
            self._edges.append((number // _SAME_EDGE_TWIPS, frozenset(self._merges)))
            self._merges.clear()
        else:
            self._merges.add(word)

    def finish(self) -> list[Paragraph]:
        self.end_paragraph({}, "")
        return self._paragraphs

    def _end_table(self) -> None:
        if self._rows:
            grid = sorted({edge for _, edges, _ in self._rows for edge, _ in edges})
            rows = [BoxRow(list(_boxes(row, grid))) for row in self._rows]
            self._paragraphs += box_paragraphs(rows)
        self._paragraphs += [paragraph for cell in self._cells for paragraph in cell]
        self._rows, self._cells = [], [[]]


def _boxes(row: _Row, grid: list[int]) -> Iterator[Box]:
    """A cell spans as many columns as other rows have edges inside it."""
    cells, edges, is_header = row
    is_even = len(edges) != len(cells)
    column = 0
    for index, paragraphs in enumerate(cells):
        edge, merges = (0, frozenset()) if is_even else edges[index]
        end = column + 1 if is_even else max(bisect_left(grid, edge) + 1, column + 1)
        across = 0 if "clmrg" in merges else end - column
        yield Box(paragraphs, across, int("clvmrg" not in merges), is_header)
        column = end
