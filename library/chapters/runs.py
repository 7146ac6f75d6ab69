"""Holds a large text's ordinary paragraphs many to an object, which halves its memory."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from library.chapters.marks import read_mark
from library.chapters.paragraph import Paragraph
from library.chapters.unnumbered import looks_like_title
from library.document import Block, BlockRun

_MAX_PARAGRAPHS = 200


class _Run(Paragraph):
    __slots__ = ()

    @property
    def may_be_heading(self) -> bool:
        return False

    def block(self, section: tuple[str, ...]) -> Block:
        return BlockRun(self.text, self.line, section=section)


def in_runs(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Those that may be headings stay as they are, and so do the two after each."""
    apart = {i + n for i, p in enumerate(paragraphs) if _stands_out(p) for n in range(3)}
    places = range(len(paragraphs))
    for (is_apart, _), indexes in groupby(places, lambda i: (i in apart, i // _MAX_PARAGRAPHS)):
        group = [paragraphs[index] for index in indexes]
        yield from group if is_apart else [_joined(group)]


def _stands_out(paragraph: Paragraph) -> bool:
    is_title = paragraph.gap > 0 and looks_like_title(paragraph.first_line)
    return is_title or paragraph.kind != "text" or read_mark(paragraph.first_line) is not None


def _joined(group: list[Paragraph]) -> Paragraph:
    rest = ("\n" * ((b.line or 0) - (a.line or 0)) + b.text for a, b in pairwise(group))
    return _Run("".join([group[0].text, *rest]), group[0].line, gap=group[0].gap)
