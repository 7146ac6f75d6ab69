"""Find passages by their words or their meaning, a page at a time."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Annotated

from pydantic import NonNegativeInt

import library
from grep_agent.evidence.passage import Passage
from grep_agent.tools.desk import Desk, Result, check_offset, name_of, way_on
from grep_agent.tools.listing import Offset
from grep_agent.tools.search import Search
from grep_agent.untrusted import for_prompt
from grep_agent.wording import counted
from library import Hit, Hits, PatternError
from library.inner import Book, Weights, fold, terms_of, words

Scope = Annotated[str, "Only in this work or folder."]

_LIMIT = 10
_MOST_HITS = 100
_DEEPEST_RANK = 500
_HITS_COMPARED = 300
_WORKS_COUNTED = 8
_WHOLE_CHARS = 700  # a paragraph up to this long is worth more than a second call to read it
_WHOLE_ROW_CHARS = 2000
_SNIPPET_CHARS = 240


def grep(
    desk: Desk,
    pattern: Annotated[str, "A word, a phrase or a regular expression."],
    work: Scope = "",
    ranked: Annotated[
        bool,
        'Take loose words, and give the best passages first. Allows "a phrase", -word, '
        "title:word and section:word.",
    ] = False,
    limit: Annotated[NonNegativeInt, "Most hits, 10 by default. 0 only counts, by work."] = _LIMIT,
    offset: Offset = 0,
    context: Annotated[NonNegativeInt, "Paragraphs to add on each side of a hit."] = 0,
) -> Result:
    """Find text, ignoring case and accents. "…" marks a cut, and read gives the rest."""
    works, limit = desk.select(work), min(limit, _MOST_HITS)

    def best(end: int) -> Hits:
        return library.grep(desk.shelf, pattern, works=works, limit=end, ranked=True)

    if ranked:
        return _ranked(desk, best, limit or _LIMIT, offset, context)
    # The first hits are put in order for the question, so all of them are needed for any page.
    is_sorted = bool(limit and words(desk.question)) and offset < _HITS_COMPARED
    count, skip = (_HITS_COMPARED, 0) if is_sorted else (limit, offset)
    found = library.grep(desk.shelf, pattern, works=works, limit=count, offset=skip)
    if not found.total:
        with contextlib.suppress(PatternError):
            if limit:
                return _ranked(
                    desk, best, limit // 2 + 1, offset, context, "no exact hit; closest "
                )
        return _nothing(desk)
    summary = f"{counted(found.total, 'hit')} in {counted(len(found.counts), 'work')}"
    counts = sorted(found.counts, key=lambda count: -count.paragraphs)
    lines = [f"{name_of(desk.find(count.work))}: {count.paragraphs}" for count in counts]
    if not limit:
        return desk.tell(summary, lines, offset)
    check_offset(offset, found.total)
    hits = _most_relevant(found.hits, desk.question)[offset:][:limit] if is_sorted else found.hits
    passages = desk.fitting(_passage(desk, hit, context, is_exact=True) for hit in hits)
    rest = way_on("Hits", offset, len(passages), found.total)
    # Where every hit is shown, their labels already tell the works.
    lines = lines if rest and not offset and len(lines) > 1 else []
    if len(lines) > _WORKS_COUNTED:
        lines[_WORKS_COUNTED:] = ["For the other works: limit 0."]
    head = desk.tell(summary, lines).text
    return Result(summary, f"{head}\n\n{desk.show(passages)}\n\n{rest}".strip())


def search_tool(hybrid: Search) -> Callable[..., Result]:
    def search(
        desk: Desk,
        query: Annotated[str, "A question, or what the passage would say."],
        work: Scope = "",
        offset: Offset = 0,
    ) -> Result:
        """Find passages by meaning, whatever their words or language."""
        works = desk.select(work)
        return _ranked(
            desk, lambda end: hybrid(desk.shelf, query, works=works, limit=end), _LIMIT, offset
        )

    return search


def _ranked(
    desk: Desk,
    best: Callable[[int], Hits],
    limit: int,
    offset: int,
    context: int = 0,
    note: str = "",
) -> Result:
    hits = best(min(offset + limit + 1, _DEEPEST_RANK)).hits
    if not hits:
        return _nothing(desk)
    check_offset(offset, len(hits))
    passages = desk.fitting(_passage(desk, hit, context) for hit in hits[offset:][:limit])
    summary, end = note + counted(len(passages), "passage"), offset + len(passages)
    rest = f"For weaker ones: offset {end}." if end < len(hits) else ""
    if note and _is_row(desk, hits[0]):  # a model would page through the table, row by row
        rest = f"{rest} To compare or count a table's values, use query_table.".lstrip()
    return Result(summary, f"{summary}:\n\n{desk.show(passages)}\n\n{rest}".strip())


def _is_row(desk: Desk, hit: Hit) -> bool:
    book = desk.find(hit.work)
    return book.kind(book.indexes(hit.chapter)[hit.paragraph - 1]) == "row"


def _nothing(desk: Desk) -> Result:
    skipped = desk.catalog.skipped
    unread = f" Not searched: {counted(len(skipped), 'file')}; list_works says why."
    text = f"No hit. Try other words, in the language of the texts.{unread if skipped else ''}"
    return Result("no hit", for_prompt(text))


def _most_relevant(hits: Sequence[Hit], question: str) -> list[Hit]:
    """First those that have most of the question's rarer words."""
    texts = {hit: fold(" ".join([hit.title, *hit.section, hit.snippet])) for hit in hits}
    scores = dict.fromkeys(hits, 0.0)
    for term in terms_of(question, Weights()):
        holders = [hit for hit, text in texts.items() if term.expression.search(text)]
        for hit in holders:
            scores[hit] += len(holders) ** -0.25
    return sorted(hits, key=lambda hit: -scores[hit])


def _passage(desk: Desk, hit: Hit, context: int, *, is_exact: bool = False) -> Passage:
    book = desk.find(hit.work)
    chapter = book.indexes(hit.chapter)
    first = chapter[hit.paragraph - 1]
    texts = dict(enumerate(hit.snippet.split("\n"), first))
    if is_exact:
        whole = book.text(first)
        if len(whole) <= (_WHOLE_ROW_CHARS if book.kind(first) == "row" else _WHOLE_CHARS):
            texts[first] = whole
        elif hit.snippet not in whole:  # it is the chapter's heading that matched
            texts[first] = whole[:_SNIPPET_CHARS].rpartition(" ")[0] or whole[:_SNIPPET_CHARS]
    if context:
        texts = _widened(book, texts, chapter, context, desk.room_chars)
    return Passage.of_texts(book, sorted(texts.items()))


def _widened(
    book: Book, texts: dict[int, str], chapter: range, reach: int, room_chars: int
) -> dict[int, str]:
    """Whole paragraphs, nearest first, while there is room. The label tells which they are."""
    first, last = min(texts), max(texts)
    wide = {index: book.text(index) for index in texts}
    if (room_chars := room_chars - sum(map(len, wide.values()))) < 0:
        return texts
    for step in range(1, min(reach, len(chapter)) + 1):
        for index in filter(chapter.__contains__, (last + step, first - step)):
            if (room_chars := room_chars - len(book.text(index)) - 1) < 0:
                return wide
            wide[index] = book.text(index)
    return wide
