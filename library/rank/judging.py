"""Judge a passage on its sentences, which a spot's score knows nothing of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import prod

import regex

from library.book import Book
from library.fold import fold
from library.rank.occurrences import section_size, subheadings
from library.rank.spots import Spot
from library.rank.terms import Term, searchable
from library.rank.weights import Weights
from library.sentences import Sentence

_PAIR_GAP_CHARS = 12
_LONG_WORD = regex.compile(r"\p{L}{4,}")
_DIGIT = regex.compile(r"\d")
_NAME_OR_NUMBER = regex.compile(r"(?<=[\w,] _?)\p{Lu}\w{2,}|\d+")


@dataclass(frozen=True)
class Passage:
    """Consecutive sentences of one section; the best of them is `core`."""

    book: Book
    sentences: tuple[Sentence, ...]
    core: Sentence
    score: float


@dataclass(frozen=True)
class _Matches:
    """A text's terms, as a bit for each, and where each term that is present starts."""

    terms: int
    exact: int
    starts: dict[int, list[int]]


class Judge:
    def __init__(self, terms: Sequence[Term], weights: Weights) -> None:
        self._terms = terms
        self._weights = weights
        self._matches = cache(self._match)

    def terms_in(self, text: str) -> int:
        return self._matches(text).terms

    def worth(self, spot: Spot, terms: int) -> float:
        return sum(rarity for bit, rarity in enumerate(spot.rarity) if terms >> bit & 1)

    def passage(self, spot: Spot, sentences: Sequence[Sentence]) -> Passage:
        book, weights = spot.book, self._weights
        core = max(sentences, key=lambda sentence: self.worth(spot, self.terms_in(sentence.text)))
        exact = 0
        pairs: set[tuple[int, int]] = set()
        for sentence in sentences:
            exact |= self._matches(sentence.text).exact
            pairs |= self._pairs(spot, sentence.text)
        section = book.section(sentences[-1].index)
        headings = subheadings(book, section)
        above = self.terms_in(headings) | self.terms_in(book.outline.title)
        # A heading that shares a phrase with the question vouches for its whole section.
        in_heading = (min(spot.rarity[n] for n in pair) for pair in self._pairs(spot, headings))
        stems = tuple(term.stem for term in self._terms)
        new_name = any(not fold(n).startswith(stems) for n in _NAME_OR_NUMBER.findall(core.text))
        # A heading tells what a short section is about, and little of any page in a long chapter.
        is_short = section_size(book, spot.offset) < weights.short_section
        score = (
            spot.score
            + weights.in_sentence * self.worth(spot, self.terms_in(core.text))
            + weights.in_headings * self.worth(spot, above)
            + weights.exact_form * self.worth(spot, exact)
            + weights.word_pairs * sum(prod(self._terms[n].weight for n in each) for each in pairs)
            + weights.heading_pair * max(in_heading, default=0)
            + weights.whole_heading * is_short * _share_named(section[-1:], stems) ** 2
            + weights.opening * is_short * _opens_section(book, sentences[0])
            + weights.new_name * new_name
            + weights.figure * any(_DIGIT.search(sentence.text) for sentence in sentences)
            + weights.code * (core.kind == "code")
            + weights.row * (core.kind == "row")
            + weights.contents_list * _is_only_headings(book, sentences)
        )
        return Passage(book, tuple(sentences), core, score)

    def _match(self, text: str) -> _Matches:
        folded = searchable(text)
        terms = exact = 0
        starts = {}
        for bit, term in enumerate(self._terms):
            if term.stem not in folded:
                continue
            if found := [match.start() for match in term.expression.finditer(folded)]:
                starts[bit] = found
                terms |= 1 << bit
                exact |= any(_is_word_at(folded, term.word, start) for start in found) << bit
        return _Matches(terms, exact, starts)

    def _pairs(self, spot: Spot, text: str) -> set[tuple[int, int]]:
        """The terms that follow each other closely, in the question's order."""
        starts = self._matches(text).starts
        return {
            (left, right)
            for left, right in pairwise(bit for bit in starts if spot.rarity[bit])
            for start in starts[left]
            for next_start in starts[right]
            if 0 < next_start - start <= len(self._terms[left].word) + _PAIR_GAP_CHARS
        }


def _is_word_at(text: str, word: str, start: int) -> bool:
    end = start + len(word)
    return text[start:end] == word and not text[end : end + 1].isalpha()


def _share_named(headings: Sequence[str], stems: tuple[str, ...]) -> float:
    """A heading that has no word but the question's is about just that."""
    named = [word.startswith(stems) for word in _LONG_WORD.findall(fold(" ".join(headings)))]
    return sum(named) / max(len(named), 1)


def _opens_section(book: Book, first: Sentence) -> bool:
    """Writers state the rule first, and its exceptions after."""
    if first.start or not first.index:
        return not first.start
    before = first.index - 1
    is_headed = "heading" in (book.kind(first.index), book.kind(before))
    return is_headed or book.section(before) != book.section(first.index)


def _is_only_headings(book: Book, sentences: Sequence[Sentence]) -> bool:
    """A contents list has every word of a question, and answers none."""
    if sentences[-1].kind == "heading":
        return True
    endings = (fold(sentence.text[-25:]).strip(" .")[-15:] for sentence in sentences)
    headings = book.outline.folded_headings
    return len(sentences) > 4 and sum(len(e) > 12 and e in headings for e in endings) > 3
