"""Cut a passage around a spot, and judge it on its sentences."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from library.book import Book
from library.fold import fold, unfold_span
from library.rank.spots import Spot
from library.rank.terms import Term
from library.rank.weights import Weights
from library.sentences import PASSAGE_CHARS, Sentence, length_of, sentences_of

_PAIR_GAP_CHARS = 12
_NAME_OR_NUMBER = regex.compile(r"(?<=[\w,] _?)\p{Lu}\w{2,}|\d+")


@dataclass(frozen=True)
class Passage:
    """Consecutive sentences of one chapter; the best of them is `core`."""

    book: Book
    sentences: tuple[Sentence, ...]
    core: Sentence
    score: float


class Cutter:
    """Makes the passages of one query, and splits each paragraph only once."""

    def __init__(self, terms: Sequence[Term], weights: Weights) -> None:
        self._terms = terms
        self._weights = weights
        self._paragraphs: dict[tuple[Book, int], list[Sentence]] = {}
        self._matches: dict[str, dict[int, list[tuple[int, str]]]] = {}

    def cut(self, spot: Spot, taken: set[tuple[Book, Sentence]]) -> Passage | None:
        """The spot's passage, made of sentences that are not `taken`."""
        context, centre = self._context(spot, taken)
        if not context:
            return None
        spans = [
            (first, last)
            for first in range(centre + 1)
            for last in range(centre + 1, len(context) + 1)
            if (first == centre or self._terms_in(context[first]))
            and (last == centre + 1 or self._terms_in(context[last - 1]))
            and length_of(context[first:last]) <= PASSAGE_CHARS - 100
        ]
        first, last = max(
            spans, key=lambda span: (self._worth(spot, context[slice(*span)]), span[0] - span[1])
        )
        sentences = self._widen(context, first, last)
        core = max(sentences, key=lambda sentence: self._worth(spot, [sentence]))
        return Passage(spot.book, tuple(sentences), core, self._score(spot, sentences, core))

    def _context(self, spot: Spot, taken: set[tuple[Book, Sentence]]) -> tuple[list[Sentence], int]:
        """The free sentences within reach of the spot, and which of them holds it."""
        book = spot.book
        index = book.index_at(spot.offset)
        inside = len(book.folded[book.folded_starts[index] : spot.offset].decode())
        start, _ = unfold_span(book.block(index).text, inside, inside)
        own = self._sentences(book, index)
        place = bisect_right(own, start, key=lambda sentence: sentence.start) - 1
        if not own or (book, own[place]) in taken:
            return [], 0
        chapter = book.indexes(book.chapter_of(index))
        sides = []
        for step, waiting in ((-1, own[:place][::-1]), (1, own[place + 1 :])):
            side: list[Sentence] = []
            neighbour = index
            while sum(len(sentence.text) for sentence in side) < PASSAGE_CHARS:
                if not waiting and (neighbour := neighbour + step) in chapter:
                    waiting = self._sentences(book, neighbour)[::step]
                if not waiting or (book, waiting[0]) in taken:
                    break
                side.append(waiting.pop(0))
            sides.append(side)
        return [*sides[0][::-1], own[place], *sides[1]], len(sides[0])

    def _sentences(self, book: Book, index: int) -> list[Sentence]:
        if (book, index) not in self._paragraphs:
            self._paragraphs[book, index] = sentences_of(book, index)
        return self._paragraphs[book, index]

    def _widen(self, context: list[Sentence], first: int, last: int) -> list[Sentence]:
        """Fill the spare room, mostly forwards: in dialogue, the answer follows the match."""
        before = after = 0
        while True:
            back = first > 0 and length_of(context[first - 1 : last]) <= PASSAGE_CHARS
            on = last < len(context) and length_of(context[first : last + 1]) <= PASSAGE_CHARS
            if back and (not on or before < (before + after) * self._weights.lead_in):
                first -= 1
                before += len(context[first].text)
            elif on:
                after += len(context[last].text)
                last += 1
            else:
                return context[first:last]

    def _terms_in(self, sentence: Sentence) -> dict[int, list[tuple[int, str]]]:
        """For each term that is present, its offsets and the text that follows them."""
        if sentence.text not in self._matches:
            folded = fold(sentence.text)
            self._matches[sentence.text] = {
                number: places
                for number, term in enumerate(self._terms)
                if term.stem in folded
                and (
                    places := [
                        (match.start(), folded[match.start() :][: len(term.word) + 1])
                        for match in term.expression.finditer(folded)
                    ]
                )
            }
        return self._matches[sentence.text]

    def _worth(self, spot: Spot, sentences: Sequence[Sentence]) -> float:
        present = {number for sentence in sentences for number in self._terms_in(sentence)}
        return float(sum(spot.rarity[number] for number in sorted(present)))

    def _pairs(self, spot: Spot, places: dict[int, list[tuple[int, str]]]) -> set[tuple[int, int]]:
        """The terms that follow each other closely, in the question's order."""
        return {
            (left, right)
            for left, right in pairwise(sorted(n for n in places if spot.rarity[n]))
            for start, _ in places[left]
            for next_start, _ in places[right]
            if 0 < next_start - start <= len(self._terms[left].word) + _PAIR_GAP_CHARS
        }

    def _score(self, spot: Spot, sentences: Sequence[Sentence], core: Sentence) -> float:
        exact: set[int] = set()
        pairs: set[tuple[int, int]] = set()
        for places in map(self._terms_in, sentences):
            for number, found in places.items():
                word = self._terms[number].word
                if any(
                    text.startswith(word) and not text[len(word) :].isalpha() for _, text in found
                ):
                    exact.add(number)
            pairs |= self._pairs(spot, places)
        heading = spot.book.outline.headings[spot.book.chapter_of(core.index)]
        # A heading that shares a phrase with the question vouches for its whole chapter.
        in_heading = (
            min(spot.rarity[list(pair)])
            for pair in self._pairs(spot, self._terms_in(Sentence(core.index, 0, heading)))
        )
        stems = tuple(term.stem for term in self._terms)
        new_name = any(not fold(n).startswith(stems) for n in _NAME_OR_NUMBER.findall(core.text))
        weights = self._weights
        return float(
            spot.score
            + weights.in_sentence * self._worth(spot, [core])
            + weights.exact_form * sum(spot.rarity[number] for number in sorted(exact))
            + weights.word_pairs * len(pairs)
            + weights.heading_pair * max(in_heading, default=0)
            + weights.new_name * new_name
            - weights.contents_list * _lists_headings(spot.book, sentences)
        )


def _lists_headings(book: Book, sentences: Sequence[Sentence]) -> bool:
    """A contents list has every word of a question, and answers none."""
    endings = (fold(sentence.text).strip(" .")[-15:] for sentence in sentences)
    headings = book.outline.folded_headings
    return len(sentences) > 4 and sum(len(e) > 12 and e in headings for e in endings) > 3
