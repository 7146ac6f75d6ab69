"""How much text lies between two paragraphs."""

from array import array
from itertools import accumulate, pairwise

from library.chapters.paragraph import Paragraph


class Sizes:
    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self._offsets = array("q", accumulate((len(p.text) for p in paragraphs), initial=0))
        self.total = self._offsets[-1]

    def between(self, start: int, end: int) -> int:
        """The characters in `paragraphs[start:end]`."""
        return self._offsets[end] - self._offsets[start]

    def bodies(self, headings: list[int]) -> list[int]:
        """The characters under each heading, up to the next one."""
        ends = [*headings, len(self._offsets) - 1]
        return [self.between(start + 1, end) for start, end in pairwise(ends)]
