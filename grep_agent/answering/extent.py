"""How much of the text around a hit is read."""

from itertools import takewhile

from grep_agent.answering.finder import indexes_of
from grep_agent.evidence.passage import Passage
from library import Hit
from library.inner import Book, Table

_MOST_CHARS = 1200
_LIST_CHARS = 1600
_MOST_ITEMS = 100
_CAPTION_CHARS = 200


def with_whole_table(book: Book, hit: Hit, table: Table) -> Passage | None:
    """A small table, under its caption and any prose that the hit has beside it."""
    if len(table.rows) > _MOST_CHARS // 10:
        return None
    first, last = table.indexes[0], table.indexes[-1]
    texts = _lines_by_index(book, hit)
    prose = {index: text for index, text in texts.items() if book.kind(index) != "row"}
    caption = {first - 1: book.text(first - 1)} if _is_caption(book, first - 1) else {}
    rows = [" | ".join(row) for row in (table.headers, *table.rows) if any(row)]
    if len("\n".join([*caption.values(), *rows])) > _MOST_CHARS:
        return None
    above = {index: text for index, text in prose.items() if index < first} | caption
    below = {index: text for index, text in prose.items() if index > last}
    grid = "\n".join([*above.values(), *rows, *below.values()])
    pieces = above | {index: book.text(index) for index in table.indexes} | below
    return Passage.of_texts(book, pieces.items(), grid)


def in_whole_paragraphs(book: Book, hit: Hit) -> Passage | None:
    """The search cuts a paragraph where the question's words end, which may be in mid-answer."""
    texts = [(index, book.text(index)) for index in _lines_by_index(book, hit)]
    is_short = sum(len(text) for _, text in texts) <= _MOST_CHARS
    return Passage.of_texts(book, texts) if is_short else None


def to_end_of_list(book: Book, hit: Hit) -> Passage | None:
    """A hit that stops inside a list gets the rest of its item, and of a list that it opens."""
    texts = _lines_by_index(book, hit)
    first, last = min(texts), max(texts)
    if book.kind(last) != "item":
        return None
    texts[last] = book.text(last)
    options = [texts]
    if book.kind(first) != "item":
        following = range(last + 1, book.indexes(hit.chapter).stop)[:_MOST_ITEMS]
        items = takewhile(lambda index: book.kind(index) == "item", following)
        options.insert(0, texts | {index: book.text(index) for index in items})
    fitting = (each for each in options if sum(map(len, each.values())) <= _LIST_CHARS)
    return next((Passage.of_texts(book, each.items()) for each in fitting), None)


def _lines_by_index(book: Book, hit: Hit) -> dict[int, str]:
    lines = hit.snippet.split("\n")
    return dict(zip(indexes_of(book, hit, len(lines)), lines, strict=True))


def _is_caption(book: Book, index: int) -> bool:
    is_short = index >= 0 and book.kind(index) == "text" and len(book.text(index)) < _CAPTION_CHARS
    return is_short and book.section(index) == book.section(index + 1)
