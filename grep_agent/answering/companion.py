"""The passage that the best one needs beside it. A reranker, judging each alone, misses it."""

from collections.abc import Sequence

import regex

from grep_agent.answering.finder import Finder, table_of
from grep_agent.answering.legend import explained_by
from grep_agent.evidence.subject import own_words
from library import Hit, PatternError
from library.inner import Book, rank

_LEAST_TITLE_CHARS = 3
_QUALIFIER = regex.compile(r"\s*\([^()]*\)$")  # as in "Petrel (ship)"


def companion_of(finder: Finder, query: str, hits: Sequence[Hit]) -> Hit | None:
    """The table that the best hit is a legend of, or a table of its section, or else a passage of
    a work that it or the query names.
    """
    best = hits[0]
    book = finder.book(best.work)
    if own := table_of(book, best):
        return explained_by(own, finder, hits)
    beside = (hit for hit in hits if (hit.work, hit.section) == (best.work, best.section))
    if table := next((hit for hit in beside if table_of(book, hit)), None):
        return table
    text = f"{best.snippet}\n{query}"
    named = [other for other in finder.books if other.id != best.work and _is_named(other, text)]
    # It must speak of the part of the question that the best passage leaves open.
    left_open = own_words(query, f"{best.title} {best.snippet}")
    try:
        return next(iter(rank(named, " ".join(left_open), 1, plain=True).hits), None)
    except PatternError:
        return None


def _is_named(book: Book, text: str) -> bool:
    title = book.outline.title
    title = _QUALIFIER.sub("", title) if title.endswith(")") else title
    if len(title) < _LEAST_TITLE_CHARS or title.islower() or title not in text:
        return False
    return bool(regex.search(rf"(?<!\w){regex.escape(title)}(?!\w)", text))
