"""Choose the passages that bear an answer out, and quote them from the file."""

from collections.abc import Sequence
from dataclasses import replace

import library
from grep_agent.evidence.check import Checker
from grep_agent.evidence.passage import Passage
from grep_agent.languages.numbers import all_in_digits, tokens
from grep_agent.records import Citation
from library import Shelf
from library.fold import fold
from library.language import words
from library.rank.terms import terms_of
from library.rank.weights import Weights
from library.sentences import split

_SHORT_QUOTE_CHARS = 120
_ECHOED_SHARE = 0.75
_FEWEST_ECHOED = 3
_MOST_PARAGRAPHS = 2  # beyond these, only a paragraph that holds a part of the answer is quoted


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

    def overlap(self, answer: str, text: str) -> int:
        return len(self._wanted(answer) & _marks(text))

    def relevance(self, text: str) -> int:
        folded = fold(text)
        return sum(bool(term.expression.search(folded)) for term in self._terms)

    def echoes_question(self, text: str) -> bool:
        return self.relevance(text) >= max(len(self._terms) * _ECHOED_SHARE, _FEWEST_ECHOED)

    def has_names(self, text: str) -> bool:
        folded = fold(text)
        return all(term.expression.search(folded) for term in self._terms if term.is_name)

    def quote(self, answer: str, passages: Sequence[Passage]) -> tuple[Citation, ...]:
        """The sentences that hold the answer come first, then the one that holds the question."""
        pieces = [piece for passage in passages for piece in passage.pieces]
        spans = [
            (number, start, start + len(text), text)
            for number, piece in enumerate(pieces)
            for start, text in split(piece.quote)
        ]
        chosen = []
        wanted = self._wanted(answer)
        while spans:
            best = max(spans, key=lambda s: (len(wanted & _marks(s[3])), self.relevance(s[3])))
            if not wanted & _marks(best[3]):
                break
            chosen.append(best)
            wanted -= _marks(best[3])
        if spans and len({span[0] for span in chosen}) < _MOST_PARAGRAPHS:
            chosen.append(max([*chosen, *spans], key=lambda span: self.relevance(span[3])))
        if not chosen:
            return ()
        citations = []
        for number in dict.fromkeys(span[0] for span in chosen):
            piece = pieces[number]
            start = min(span[1] for span in chosen if span[0] == number)
            end = max(span[2] for span in chosen if span[0] == number)
            if end - start < _SHORT_QUOTE_CHARS:
                earlier = [span[1] for span in spans if span[0] == number and span[1] < start]
                start = max(earlier, default=start)
            citations.append(
                self._located(replace(piece, quote=piece.quote[start:end].strip()), answer)
            )
        return tuple(citations)

    def _wanted(self, answer: str) -> set[str]:
        numbers = {mark for mark in _marks(answer) if mark[0].isdigit()}
        added = self._checker.new_words(answer) or tokens(answer)
        return numbers | {_mark(w) for w in added if not w[0].isdigit()}

    def _located(self, citation: Citation, answer: str) -> Citation:
        reading = library.read(
            self._shelf, citation.work, citation.chapter, citation.paragraph, count=1
        )
        place = reading.paragraphs[0]
        return replace(citation, line=place.line, page=place.page, supports=answer)
