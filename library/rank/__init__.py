"""Ranked grep: the best passages for loose words or a whole question, from one scan."""

from collections import Counter
from collections.abc import Sequence

from library.book import Book
from library.rank.cutting import Cutter, Taken
from library.rank.judging import Passage
from library.rank.query import parsed_query, plain_query
from library.rank.spots import best_spots
from library.rank.weights import Weights
from library.records import Hits
from library.sentences import as_hit

_SPARE_SPOTS = 40


def rank(books: Sequence[Book], query: str, limit: int, *, plain: bool = False) -> Hits:
    """How many paragraphs hold a word of the query, and the best `limit` passages.

    Unless `plain`, the query may have `"a phrase"`, `-word`, `title:word` and `section:word`.
    """
    total, passages = best_passages(books, query, limit, Weights(), plain=plain)
    return Hits(max(total, len(passages)), tuple(as_hit(p.book, p.sentences) for p in passages))


def best_passages(
    books: Sequence[Book], query: str, limit: int, weights: Weights, *, plain: bool = True
) -> tuple[int, list[Passage]]:
    wanted = (plain_query if plain else parsed_query)(query, weights)
    if wanted.has_filters:
        books = list(filter(wanted.admits_work, books))
    if not books:
        return 0, []
    total, spots = best_spots(books, wanted, 2 * limit + _SPARE_SPOTS, weights)
    cutter = Cutter(wanted, weights)
    taken: Taken = set()
    waiting = [(passage, spot) for spot in spots if (passage := cutter.cut(spot, taken))]
    chosen: list[Passage] = []
    rows: Counter[Book] = Counter()

    def worth(number: int) -> float:
        """A table's rows all match its headers, and must not crowd everything else out."""
        passage = waiting[number][0]
        repeats = min(rows[passage.book], 3) if passage.core.kind == "row" else 0
        return passage.score * weights.more_rows**repeats

    while waiting and len(chosen) < limit:
        passage, spot = waiting.pop(max(range(len(waiting)), key=worth))
        sentences = {(passage.book, sentence) for sentence in passage.sentences}
        if taken.isdisjoint(sentences):
            chosen.append(passage)
            taken |= sentences
            rows[passage.book] += passage.core.kind == "row"
        elif rest := cutter.cut(spot, taken):  # no sentence is shown twice
            waiting.append((rest, spot))
    return total, chosen
