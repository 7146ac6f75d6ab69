"""Choose where a passage starts and ends, among the sentences around a match."""

from itertools import accumulate

from library.sentences import LONG_PASSAGE_CHARS, PASSAGE_CHARS, Sentence

_BLOCKS = ("item", "code")
_ROWS_CHARS = 350


class Stretch:
    """Consecutive sentences, in which a span is a pair of slice bounds."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self._ends = list(accumulate((len(sentence.text) for sentence in sentences), initial=0))

    def length(self, first: int, last: int) -> int:
        breaks = self.sentences[last - 1].index - self.sentences[first].index
        return self._ends[last] - self._ends[first] + breaks

    def widened(self, first: int, last: int, lead_in: float) -> tuple[int, int]:
        """Fill the spare room: with the paragraph's own sentences, and then mostly forwards,
        since in a dialogue the answer follows the match."""
        before = after = 0
        while True:
            back = self._may_precede(first) and self.length(first - 1, last) <= PASSAGE_CHARS
            on = last < len(self.sentences) and self.length(first, last + 1) <= PASSAGE_CHARS
            own = (back and self.sentences[first].start > 0, on and self.sentences[last].start > 0)
            back, on = own if any(own) else (back, on)
            if back and (not on or before < (before + after) * lead_in):
                first -= 1
                before += len(self.sentences[first].text)
            elif on:
                after += len(self.sentences[last].text)
                last += 1
            else:
                return first, last

    def _may_precede(self, first: int) -> bool:
        """A heading is in the hit's section, and the tail of a list or table explains nothing."""
        return first > 0 and self.sentences[first - 1].kind in ("text", self.sentences[first].kind)

    def completed(self, first: int, last: int, *, only_ahead: bool = False) -> tuple[int, int]:
        """Take in the rest of a list or of a block of code, and the line that leads into it."""
        start, stop = first, last
        while not only_ahead and start > 0 and self.sentences[start].kind in _BLOCKS:
            start -= 1
        while stop < len(self.sentences) and self.sentences[stop].kind in _BLOCKS:
            stop += 1
        for span in ((start, stop), (start, last), (first, stop)):
            if self.length(*span) <= LONG_PASSAGE_CHARS and span != (first, last):
                return span
        return first, last

    def rows_around(self, row: int) -> tuple[int, int]:
        """A small table whole. In a large one the row comes first, as the hit's place is its."""
        start, stop = row, row + 1
        while start > 0 and self.sentences[start - 1].kind == "row":
            start -= 1
        while stop < len(self.sentences) and self.sentences[stop].kind == "row":
            stop += 1
        if self.length(start, stop) <= PASSAGE_CHARS:
            return start, stop
        while stop > row + 1 and self.length(row, stop) > _ROWS_CHARS:
            stop -= 1
        return row, stop
