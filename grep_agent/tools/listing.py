"""Tell what the library holds. The tools' docstrings, here and beside, are for a model to read."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import NonNegativeInt

from grep_agent.languages.words import language
from grep_agent.tools.desk import Desk, Result, name_of, shortened
from grep_agent.untrusted import for_prompt
from grep_agent.wording import counted
from library.inner import Book, Weights, fold, language_of, terms_of, words

Work = Annotated[str, "A work's file or title."]
Offset = Annotated[NonNegativeInt, "How many to skip."]

_MOST_FOLDERS = 10
_MOST_TITLES = 6
_NAME_CHARS = 120
_WORKS_SAMPLED = 12
_SAMPLE_PARAGRAPHS = 12
_LEAST_SAMPLE_CHARS = 200


def list_works(
    desk: Desk,
    match: Annotated[str, "Words of a title, file or folder."] = "",
    offset: Offset = 0,
) -> Result:
    """List the works of the library."""
    wanted = fold(match.replace("*", " ")).split()

    def fits(name: str) -> bool:
        return not wanted or all(word in fold(name) for word in wanted)

    books = [book for book in desk.catalog.books if fits(f"{book.file} {book.outline.title}")]
    skipped = [each for each in desk.catalog.skipped if fits(each.file)]
    lines = [f"{name_of(book)}, {counted(book.chapter_count, 'chapter')}" for book in books]
    lines += (f"Not read: {each.file}. {each.reason}" for each in skipped)
    summary = counted(len(books), "work") + (" with that in the name" if wanted else "")
    result = desk.tell(summary, lines, offset)
    if not offset and result.text.count("\n") < len(lines) and (folders := _folders(books)):
        return result._replace(text=f"{result.text}\n{for_prompt(folders)}")
    return result


def list_chapters(desk: Desk, work: Work, offset: Offset = 0) -> Result:
    """List the chapters of a work, and their sections."""
    book = desk.find(work)
    inner: dict[int, dict[str, None]] = {}
    for indexes, headings in book.sections():
        chapter = book.chapter_of(indexes.start)
        known = (book.outline.title, book.outline.headings[chapter])
        if path := " › ".join(heading for heading in headings if heading not in known):
            inner.setdefault(chapter, {})[f"  {path}"] = None
    lines = []
    for number, heading in enumerate(book.outline.headings):
        if (size := len(book.indexes(number))) or number:
            title = " ".join(filter(None, [f"{number}.", heading]))
            lines += [f"{title} ({counted(size, 'paragraph')})", *inner.get(number, ())]
    return desk.tell(f"{counted(book.chapter_count, 'chapter')} in {name_of(book)}", lines, offset)


def overview(desk: Desk) -> str:
    """A few lines, however large the library is."""
    books = desk.catalog.books
    size = f"The library has {counted(len(books), 'work')}"
    desk.evidence.facts.append(size)
    tongues = ", ".join(language(code).name or code for code in _languages(books))
    names = [shortened(name_of(book), _NAME_CHARS) for book in _likeliest(books, desk.question)]
    lines = [f"{size}, in {tongues}." if tongues else f"{size}."]
    if len(books) > _MOST_TITLES:
        lines.append(_folders(books))
    if names:
        lines.append(f"{'Works' if len(names) == len(books) else 'Among them'}: {'; '.join(names)}")
    return for_prompt("\n".join(filter(None, lines)))


def _folders(books: Sequence[Book]) -> str:
    """The largest, from the first level at which the works part ways."""
    paths = Counter(tuple(book.file.split("/")[:-1]) for book in books)
    depth = 1
    while len({path[:depth] for path in paths}) == 1 and any(len(path) > depth for path in paths):
        depth += 1
    sizes: Counter[str] = Counter()
    for path, size in paths.items():
        if path:
            sizes["/".join(path[:depth])] += size
    named = [f"{shortened(f, _NAME_CHARS)}/ ({n:,})" for f, n in sizes.most_common(_MOST_FOLDERS)]
    rest = f", and {len(sizes) - len(named):,} more" if len(sizes) > len(named) else ""
    return f"Folders: {', '.join(named)}{rest}" if named else ""


def _languages(books: Sequence[Book]) -> list[str]:
    """Of the prose in the middle of some works: tables and code would mislead."""
    found: Counter[str | None] = Counter()
    for book in books[:: len(books) // _WORKS_SAMPLED + 1]:
        size = book.outline.chapter_starts[-1]
        middle = range(size)[max(size - _SAMPLE_PARAGRAPHS, 0) // 2 :][:_SAMPLE_PARAGRAPHS]
        sample = " ".join(book.text(at) for at in middle if book.kind(at) in ("text", "item"))
        if len(sample) >= _LEAST_SAMPLE_CHARS:
            found[language_of(sample)] += 1
    return [code for code, _ in found.most_common() if code]


def _likeliest(books: Sequence[Book], question: str) -> list[Book]:
    """All of a few works. Of many, those whose names have the question's rarest words."""
    if len(books) <= _MOST_TITLES:
        return list(books)
    names = fold("\0".join(f"{b.file} {b.outline.title}" for b in books).replace("_", " "))
    named = list(zip(books, names.split("\0"), strict=False))
    scores: Counter[Book] = Counter()
    for term in terms_of(question, Weights()) if words(question) else ():
        holders = [b for b, name in named if term.stem in name and term.expression.search(name)]
        scores.update(dict.fromkeys(holders, len(books) // max(len(holders), 1)))
    return [book for book, _ in scores.most_common(_MOST_TITLES)]
