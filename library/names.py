"""Give works their ids, and find the work that a person or a model means."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from library.book import Book
from library.errors import LocationError
from library.fold import fold

_SEPARATORS = re.compile(r"[\s!-.:-@\[-`{-~]+")  # ASCII punctuation, less the slash
_MAX_NAMED = 40


def _slug(name: str) -> str:
    return _SEPARATORS.sub("-", fold(name.replace("_", " "))).strip("-")


def _without_extension(file: str) -> str:
    return re.sub(r"\.[A-Za-z]\w{0,7}$", "", file)


def assign_ids(files: Iterable[str]) -> dict[str, str]:
    """An id is the file's path as a slug. Rivals add their extension, then a number."""
    stems = {file: _slug(_without_extension(file)) for file in files}
    uses = Counter(stems.values())
    ids: dict[str, str] = {}
    taken = {stem for stem in uses if uses[stem] == 1}
    for file, stem in stems.items():
        if stem and uses[stem] == 1:
            ids[file] = stem
            continue
        candidate = base = _slug(file) or "work"
        number = 1
        while candidate in taken:
            number += 1
            candidate = f"{base}-{number}"
        taken.add(candidate)
        ids[file] = candidate
    return ids


def find_work(books: Sequence[Book], name: str) -> Book:
    """By id, file name or title: a whole one if there is one, else a part of one."""
    for book in books:
        if name in (book.id, book.file):
            return book
    wanted = _slug(name)
    aliases = [(book, _aliases(book)) for book in books] if wanted else []
    matches = (
        [book for book, names in aliases if wanted in names]
        or [book for book, names in aliases if any(f"-{wanted}-" in f"-{n}-" for n in names)]
        or [book for book, names in aliases if any(wanted in n for n in names)]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise LocationError(f'"{name}" fits several works; choose one of {_name_all(matches)}.')
    if not books:
        raise LocationError(f'No work is named "{name}", as the folder has none; add some texts.')
    from difflib import SequenceMatcher

    def likeness(book: Book) -> float:
        return max(SequenceMatcher(None, wanted, alias).ratio() for alias in _aliases(book))

    closest_first = sorted(books, key=likeness, reverse=True)
    raise LocationError(f'No work is named "{name}"; choose one of {_name_all(closest_first)}.')


def _aliases(book: Book) -> set[str]:
    base = book.file.rpartition("/")[2]
    names = (book.id, book.file, base, _without_extension(base), *book.outline.folded_titles)
    return set(map(_slug, names))


def _name_all(books: Sequence[Book]) -> str:
    named = ", ".join(f"{book.id} ({book.outline.title})" for book in books[:_MAX_NAMED])
    rest = len(books) - _MAX_NAMED
    return f"{named}, or the {rest} others in the list of works" if rest > 0 else named
