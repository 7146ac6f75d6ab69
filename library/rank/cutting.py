"""Cut a passage around a spot, so that it can be understood alone."""

from collections.abc import Iterator

from library.book import Book
from library.fold import fold
from library.rank.judging import Judge, Passage
from library.rank.query import Query
from library.rank.spots import Spot
from library.rank.stretch import Stretch
from library.rank.weights import Weights
from library.sentences import LONG_PASSAGE_CHARS, PASSAGE_CHARS, Sentence, sentences_of

Taken = set[tuple[Book, Sentence]]


class Cutter:
    """Makes the passages of one query, and splits each paragraph only once."""

    def __init__(self, query: Query, weights: Weights) -> None:
        self._query = query
        self._weights = weights
        self._judge = Judge(query.terms, weights)
        self._paragraphs: dict[tuple[Book, int], list[Sentence]] = {}

    def cut(self, spot: Spot, taken: Taken) -> Passage | None:
        """The spot's passage, made of sentences that are not `taken`."""
        if not (own := self._sentence_at(spot)) or (spot.book, own) in taken:
            return None
        before = list(self._beside(spot.book, own, -1, taken))
        stretch = Stretch([*before[::-1], own, *self._beside(spot.book, own, 1, taken)])
        if own.kind == "row":
            first, last = stretch.rows_around(len(before))
        else:
            first, last = stretch.completed(*self._matching(spot, stretch, len(before)))
            first, last = stretch.widened(first, last, self._weights.lead_in)
            first, last = stretch.completed(first, last, only_ahead=True)
        sentences = stretch.sentences[first:last]
        if self._query.phrases:
            text = "".join(sentence.text for sentence in sentences)
            if not self._query.admits(spot.book, own.index, text):
                return None
        return self._judge.passage(spot, sentences)

    def _sentence_at(self, spot: Spot) -> Sentence | None:
        index = spot.book.index_at(spot.offset)
        sentences = self._sentences(spot.book, index)
        left = spot.offset - spot.book.folded_starts[index]
        for sentence in sentences[:-1]:
            if (left := left - len(fold(sentence.text).encode())) < 0:
                return sentence
        return sentences[-1] if sentences else None

    def _beside(self, book: Book, own: Sentence, step: int, taken: Taken) -> Iterator[Sentence]:
        """The free sentences within reach on one side, as far as the section goes."""
        index, room = own.index, LONG_PASSAGE_CHARS
        sentences = self._sentences(book, index)[::step]
        waiting = sentences[sentences.index(own) + 1 :]
        while True:
            for sentence in waiting:
                if (book, sentence) in taken or (room := room - len(sentence.text)) < 0:
                    return
                yield sentence
            if not _are_joined(book, min(index, index + step)):
                return
            index += step
            if self._query.rejects(book.text(index)):
                return
            waiting = self._sentences(book, index)[::step]

    def _sentences(self, book: Book, index: int) -> list[Sentence]:
        if (book, index) not in self._paragraphs:
            self._paragraphs[book, index] = sentences_of(book, index)
        return self._paragraphs[book, index]

    def _matching(self, spot: Spot, stretch: Stretch, centre: int) -> tuple[int, int]:
        """The shortest span around the centre that has the most of the question."""
        room = PASSAGE_CHARS - 100

        def gains(ends: range) -> Iterator[tuple[int, int]]:
            found = -1
            for end in ends:
                if end != centre and stretch.length(min(end, centre), max(end, centre) + 1) > room:
                    return
                more = max(found, 0) | self._judge.terms_in(stretch.sentences[end].text)
                if more != found:
                    yield end, (found := more)

        ahead = list(gains(range(centre, len(stretch.sentences))))
        _, _, first, last = max(
            (self._judge.worth(spot, early | late), first - last, first, last)
            for first, early in gains(range(centre, -1, -1))
            for last, late in ahead
            if first == last or stretch.length(first, last + 1) <= room
        )
        return first, last + 1


def _are_joined(book: Book, index: int) -> bool:
    """Whether a passage may run from this paragraph into the next. A heading can only open one."""
    if index < 0 or index + 1 not in book.indexes(book.chapter_of(index)):
        return False
    if book.kind(index) == "heading":
        return len(book.section(index + 1)) > len(book.section(index))
    return book.kind(index + 1) != "heading" and book.section(index) == book.section(index + 1)
