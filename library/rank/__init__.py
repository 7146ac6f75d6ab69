"""Ranked grep: the best passages for loose words or a whole question, from one scan."""

from collections.abc import Sequence

from library.book import Book
from library.rank.passages import Cutter, Passage
from library.rank.spots import best_spots
from library.rank.terms import terms_of
from library.rank.weights import Weights
from library.records import Hits
from library.sentences import Sentence, as_hit

_SPARE_SPOTS = 40


def rank(books: Sequence[Book], query: str, limit: int) -> Hits:
    """How many paragraphs hold a word of the query, and the best `limit` passages."""
    total, passages = best_passages(books, query, limit, Weights())
    return Hits(max(total, len(passages)), tuple(as_hit(p.book, p.sentences) for p in passages))


def best_passages(
    books: Sequence[Book], query: str, limit: int, weights: Weights
) -> tuple[int, list[Passage]]:
    terms = terms_of(query, weights)
    if not books:
        return 0, []
    total, spots = best_spots(books, terms, 2 * limit + _SPARE_SPOTS, weights)
    cutter = Cutter(terms, weights)
    taken: set[tuple[Book, Sentence]] = set()
    waiting = [(passage, spot) for spot in spots if (passage := cutter.cut(spot, taken))]
    chosen: list[Passage] = []
    while waiting and len(chosen) < limit:
        best = max(range(len(waiting)), key=lambda number: waiting[number][0].score)
        passage, spot = waiting.pop(best)
        sentences = {(passage.book, sentence) for sentence in passage.sentences}
        if taken.isdisjoint(sentences):
            chosen.append(passage)
            taken |= sentences
        elif rest := cutter.cut(spot, taken):  # no sentence is shown twice
            waiting.append((rest, spot))
    return total, chosen
