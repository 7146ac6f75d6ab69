"""Measure how a text fits a question and an answer, and choose the sentences to quote."""

from collections.abc import Sequence
from dataclasses import replace

import library
from grep_agent.evidence.check import Checker
from grep_agent.evidence.passage import Passage, location_of
from grep_agent.languages.numbers import all_in_digits, tokens
from grep_agent.records import Citation
from library import Shelf
from library.inner import Weights, fold, split, terms_of, words

_SHORT_QUOTE_CHARS = 120
_MOST_PARAGRAPHS = 2  # beyond these, only a paragraph that holds a part of the answer is quoted
_MOST_ROWS = 30


def _mark(word: str) -> str:
    return word[:6].removesuffix("s") or word


def _marks(text: str) -> set[str]:
    """Word beginnings and whole numbers, which survive inflection and spelling out."""
    spelled = tokens(f"{text} | {all_in_digits(text)}")
    return {word if word[0].isdigit() else _mark(word) for word in spelled}


class Citer:
    """`query` is the question in the language of the texts."""

    def __init__(self, shelf: Shelf, checker: Checker, query: str) -> None:
        self._shelf = shelf
        self._checker = checker
        self._terms = terms_of(query, Weights()) if words(query) else []

    def overlap(self, answer: str, text: str) -> float:
        """The share of the answer's own words that the text has."""
        wanted = self._wanted(answer)
        return len(wanted & _marks(text)) / max(len(wanted), 1)

    def coverage(self, text: str) -> float:
        """The share of the question's words that the text has."""
        folded = fold(text.replace("_", " "))
        found = sum(bool(term.expression.search(folded)) for term in self._terms)
        return found / max(len(self._terms), 1)

    def quote(self, answer: str, passages: Sequence[Passage]) -> tuple[Citation, ...]:
        """Sentences of the file, or the rows and results that a tool worked with."""
        results = [
            replace(each, supports=answer)
            for passage in passages
            if passage.is_result
            for each in passage.rows[:_MOST_ROWS] or passage.pieces
        ]
        pieces = [
            piece for passage in passages if not passage.is_result for piece in passage.pieces
        ]
        return (*results, *(self._located(each, answer) for each in self._chosen(answer, pieces)))

    def _chosen(self, answer: str, pieces: Sequence[Citation]) -> list[Citation]:
        """The sentences that hold the answer come first, then the one that holds the question."""
        spans = [
            (number, start, start + len(text), text)
            for number, piece in enumerate(pieces)
            for start, text in split(piece.quote)
        ]
        chosen = []
        wanted = self._wanted(answer)
        while spans:
            best = max(spans, key=lambda s: (len(wanted & _marks(s[3])), self.coverage(s[3])))
            if not wanted & _marks(best[3]):
                break
            chosen.append(best)
            wanted -= _marks(best[3])
        if spans and len({span[0] for span in chosen}) < _MOST_PARAGRAPHS:
            chosen.append(max([*chosen, *spans], key=lambda span: self.coverage(span[3])))
        citations = []
        for number in dict.fromkeys(span[0] for span in chosen):
            piece = pieces[number]
            start = min(span[1] for span in chosen if span[0] == number)
            end = max(span[2] for span in chosen if span[0] == number)
            if end - start < _SHORT_QUOTE_CHARS:
                earlier = [span[1] for span in spans if span[0] == number and span[1] < start]
                start = max(earlier, default=start)
            citations.append(replace(piece, quote=piece.quote[start:end].strip()))
        return citations

    def _wanted(self, answer: str) -> set[str]:
        numbers = {mark for mark in _marks(answer) if mark[0].isdigit()}
        added = self._checker.new_words(answer) or tokens(answer)
        return numbers | {_mark(w) for w in added if not w[0].isdigit()}

    def _located(self, citation: Citation, answer: str) -> Citation:
        """A hit locates only the first of its paragraphs."""
        own = library.read(
            self._shelf, citation.work, citation.chapter, citation.paragraph, count=1
        ).paragraphs[0]
        return replace(citation, supports=answer, **location_of(own))
