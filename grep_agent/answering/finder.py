"""Find the passages for a question. This is the search that code makes on the model's behalf."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from grep_agent.records import Citation
from grep_agent.search.rerank import Reranker, reranked
from grep_agent.tools.search import Search
from library import Hit, PatternError, Shelf
from library.inner import Book, Table, rank, scan, table_at

_HITS = 30
_RERANKED = 15
_RERANKED_WIDE = 36


@dataclass(frozen=True)
class Lead:
    """`relevance` is the reranker's logit, if it has judged this hit."""

    hit: Hit
    relevance: float | None = None


class Finder:
    """For one question, on a pinned shelf. Nothing outside `works`, if any are named, is found."""

    def __init__(
        self,
        shelf: Shelf,
        works: Sequence[str],
        search: Search | None,
        reranker: Callable[[], Reranker | None],
    ) -> None:
        self.shelf, self.search = shelf, search
        self.books = scan(shelf).select(works)
        self.scope = tuple(book.id for book in self.books) if works else ()
        self._reranker = reranker
        self._hits: dict[str, tuple[Hit, ...]] = {}
        self._leads: dict[tuple[str, str], list[Lead]] = {}

    def book(self, work: str) -> Book:
        return scan(self.shelf).find(work)

    def hits(self, query: str) -> tuple[Hit, ...]:
        """From hybrid search if it is on, and else from ranked grep."""
        if query not in self._hits:
            self._hits[query] = self._found(query)
        return self._hits[query]

    def leads(self, query: str, other_words: str = "") -> list[Lead]:
        """The hits, with the first of them in the reranker's order.

        `other_words` widen the search and deepen it. What they find is judged by the query alone.
        """
        if (query, other_words) not in self._leads:
            hits, count = self.hits(query), _RERANKED
            if other_words:
                hits, count = _in_turns(hits, self.hits(f"{query} {other_words}")), _RERANKED_WIDE
            reranker = self._reranker() if hits else None
            judged = reranked(reranker, query, hits[:count]) if reranker else []
            self._leads[query, other_words] = [
                *(Lead(*each) for each in judged),
                *map(Lead, hits[len(judged) : count]),
            ]
        return self._leads[query, other_words]

    def nearest(self, query: str, count: int) -> tuple[Hit, ...]:
        """The best passages that are known by now. It starts no reranking."""
        judged = (leads for (asked, _), leads in reversed(self._leads.items()) if asked == query)
        return (tuple(lead.hit for lead in next(judged, ())) or self.hits(query))[:count]

    def _found(self, query: str) -> tuple[Hit, ...]:
        try:
            if self.search:
                return self.search(self.shelf, query, works=self.scope, limit=_HITS).hits
            return rank(self.books, query, _HITS, plain=True).hits
        except PatternError:  # a translation or a step may have no word to search for
            return ()


def indexes_of(book: Book, hit: Hit | Citation, paragraphs: int) -> range:
    first = book.indexes(hit.chapter).start + hit.paragraph - 1
    return range(first, first + paragraphs)


def table_of(book: Book, hit: Hit) -> Table | None:
    """The table that the hit has rows of. Its first line may be only the header."""
    indexes = indexes_of(book, hit, hit.snippet.count("\n") + 1)
    return next(filter(None, (table_at(book, n) for n in indexes if book.kind(n) == "row")), None)


def _in_turns(*rankings: Sequence[Hit]) -> tuple[Hit, ...]:
    """Each search cuts its own passages, so one that is mostly in an earlier one is left out."""
    merged: list[Hit] = []
    for hit in filter(None, chain.from_iterable(zip_longest(*rankings))):
        third = len(hit.snippet) // 3
        middle = hit.snippet[third : -third or None]
        near = (other for other in merged if (other.work, other.chapter) == (hit.work, hit.chapter))
        if not any(middle in other.snippet for other in near):
            merged.append(hit)
    return tuple(merged)
