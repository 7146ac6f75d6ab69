"""The four functions. Each takes a folder or a file, a list of them, or an open `Shelf`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from library.catalog import Catalog
from library.errors import FolderError, PatternError, StaleBookError
from library.match import match
from library.read import MAX_CHARS, MAX_PARAGRAPHS, read_from
from library.records import Chapter, Hits, Listing, Position, Reading, Work
from library.roots import Paths, absolute_paths
from library.shelf import Shelf, is_pinned, scan

Folder = Shelf | Paths
_Result = TypeVar("_Result")
_shelf_at = lru_cache(maxsize=4)(Shelf)


def list_works(folder: Folder) -> Listing:
    """Every work in the folder and its subfolders, and every file that could not be read."""
    catalog = scan(open_shelf(folder))
    works = (Work(b.id, b.outline.title, b.file, b.chapter_count) for b in catalog.books)
    return Listing(tuple(works), catalog.skipped)


def list_chapters(folder: Folder, work: str) -> tuple[Chapter, ...]:
    """A work's chapters, from 1. `work` is an id, a file name or a title, whole or in part."""
    book = scan(open_shelf(folder)).find(work)
    return tuple(
        Chapter(number, book.outline.headings[number], len(book.indexes(number)))
        for number in range(1, book.chapter_count + 1)
    )


def grep(
    folder: Folder,
    pattern: str,
    *,
    works: Iterable[str] = (),
    limit: int = 20,
    ranked: bool = False,
    offset: int = 0,
    fixed: bool = False,
    context: int = 0,
) -> Hits:
    """The paragraphs that match a word, phrase or regular expression, in file order.

    Case and accents are ignored. With `fixed`, no character is special. With `ranked`, the pattern
    is loose words or a whole question, and the best passages come first. `works` limits the search
    to some works or subfolders, and `offset` skips hits. With a `context`, each hit also has
    `before` and `after`: up to that many paragraphs of its chapter on each side.
    """
    names = checked_scope(works, limit)
    if offset < 0:
        raise PatternError(f"The offset is {offset}; give 0 or more.")
    if not 0 <= context <= MAX_PARAGRAPHS:
        raise PatternError(f"The context is {context}; give 0 to {MAX_PARAGRAPHS} paragraphs.")

    def search(catalog: Catalog) -> Hits:
        books = catalog.select(names)
        if ranked:
            from library.rank import rank  # numpy takes longer to import than a grep to run

            found = rank(books, pattern, offset + limit)
            hits = found.hits[offset:]
        else:
            found = match(books, pattern, limit, offset, fixed)
            hits = found.hits
        if context:
            from library.context import in_context

            hits = tuple(in_context(catalog.find(hit.work), hit, context) for hit in hits)
        return replace(found, hits=hits, skipped=catalog.skipped)

    return consult(folder, search)


def read(
    folder: Folder,
    work: str,
    chapter: int,
    start: int = 1,
    *,
    count: int = MAX_PARAGRAPHS,
    offset: int = 0,
    max_chars: int = MAX_CHARS,
) -> Reading:
    """Up to 30 paragraphs and 12,000 characters of one chapter, from paragraph `start`."""
    position = Position(chapter, start, offset)
    return consult(
        folder,
        lambda catalog: read_from(catalog.find(work), position, count, max_chars),
    )


def open_shelf(folder: Folder) -> Shelf:
    return folder if isinstance(folder, Shelf) else _shelf_at(absolute_paths(folder))


def checked_scope(works: Iterable[str], limit: int) -> tuple[str, ...]:
    if limit < 0:
        raise PatternError(f"The limit is {limit}; give 0 or more.")
    return (works,) if isinstance(works, str) else tuple(works)


def consult(folder: Folder, action: Callable[[Catalog], _Result]) -> _Result:
    """Run `action` on the folder as it is, and again if a file changed under it."""
    shelf = open_shelf(folder)
    for _ in range(3):
        try:
            return action(scan(shelf))
        except StaleBookError:
            if is_pinned(shelf):  # whoever pinned it has more to do again than this call
                raise
    raise FolderError(f"Files in {shelf} keep changing; try again once they are written.")
