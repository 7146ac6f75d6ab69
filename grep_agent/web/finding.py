"""Grep for someone who is still typing."""

from collections.abc import Sequence

import library
from grep_agent.web import views
from grep_agent.web.places import index_of
from grep_agent.web.views import Json
from library import PatternError, Shelf
from library.inner import compile_pattern, scan

_HITS_SHOWN = 30


def find(shelf: Shelf, query: str, scope: Sequence[str], ranked: bool, offset: int = 0) -> Json:
    fixed = not ranked and not _compiles(query)
    found = library.grep(
        shelf, query, works=scope, limit=_HITS_SHOWN, ranked=ranked, offset=offset, fixed=fixed
    )
    hits = [views.hit(hit, query, ranked, fixed) for hit in found.hits]
    for hit, shown in zip(found.hits, hits, strict=True) if not ranked else ():
        book = scan(shelf).find(hit.work)
        whole = book.text(index_of(book, hit.chapter, hit.paragraph))
        before, found_there, after = whole.partition(hit.snippet)
        shown["text"][0] = "… " * bool(before and found_there) + shown["text"][0]
        shown["text"][-1] += " …" * bool(after)
    return {
        "hits": hits,
        "total": found.total,
        "works": len(found.counts),
        "more": len(found.hits) == _HITS_SHOWN and offset + _HITS_SHOWN < found.total,
        "skipped": len(found.skipped),
    }


def _compiles(pattern: str) -> bool:
    """Half of an expression, such as "(a", is taken as plain text."""
    try:
        compile_pattern(pattern)
    except PatternError:
        return False
    return True
