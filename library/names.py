"""Give works their ids, and find the work or subfolder that a person or a model means."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from library.book import Book
from library.errors import LocationError
from library.fold import fold

# ASCII punctuation, less the slash.
_SEPARATORS = re.compile(r"[\s!-.:-@\[-`{-~]+")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,7}(?=\0|\Z)")
_MAX_NAMED = 40
_MAX_TITLE_CHARS = 80


def _slug(names: str) -> str:
    """Of one name, or of many at once between NULs, which is several times as quick."""
    slugs = _SEPARATORS.sub("-", fold(names.replace("_", " ")))
    return slugs.replace("-\0", "\0").replace("\0-", "\0").strip("-")


def _slugs(names: Sequence[str], *, bare: bool = False) -> list[str]:
    """With `bare`, less their extensions."""
    joined = "\0".join(names)
    return _slug(_EXTENSION.sub("", joined) if bare else joined).split("\0") if names else []


def _folders(files: Iterable[str]) -> set[str]:
    found = {file.rpartition("/")[0] for file in files}
    for folder in list(found):
        while (folder := folder.rpartition("/")[0]) not in found:
            found.add(folder)
    return found - {""}


def assign_ids(files: Sequence[str]) -> list[str]:
    """An id is the file's path as a slug. Rivals add their extension, then a number."""
    ids = _slugs(files, bare=True)
    reserved = {"", *_slugs(list(_folders(files)))}
    uses = Counter(ids)
    if len(uses) == len(ids) and reserved.isdisjoint(uses):
        return ids
    taken = {stem for stem in uses if uses[stem] == 1} | reserved
    numbers: Counter[str] = Counter()
    for place, stem in enumerate(ids):
        if uses[stem] > 1 or stem in reserved:
            candidate = base = _slug(files[place]) or "work"
            while candidate in taken:
                numbers[base] += 1
                candidate = f"{base}-{numbers[base] + 1}"
            taken.add(candidate)
            ids[place] = candidate
    return ids


def find_work(books: Sequence[Book], name: str) -> Book:
    """By id, file name or title: a whole one if there is one, else a part of one."""
    folders, works = _candidates(books, name)
    if folders and len(works) != 1:
        works += _under(books, folders)
    if len(works) == 1:
        return works[0]
    raise _no_single(books, name, [], works)


def find_works(books: Sequence[Book], name: str) -> list[Book]:
    """One work, or every work under one subfolder."""
    folders, works = _candidates(books, name)
    if len(folders) + len(works) == 1:
        return works or _under(books, folders)
    raise _no_single(books, name, folders, works)


def _under(books: Sequence[Book], folders: Iterable[str]) -> list[Book]:
    prefixes = tuple(f"{folder}/" for folder in folders)
    return [book for book in books if book.file.startswith(prefixes)]


def _candidates(books: Sequence[Book], name: str) -> tuple[list[str], list[Book]]:
    """The subfolders and works that fit a name in the closest way that any does."""
    for book in books:
        if name == book.id or name == book.file:
            return [], [book]
    path = name.replace("\\", "/").replace("\0", " ").removeprefix("./")
    is_folder, path = path.endswith("/"), path.rstrip("/")
    files = [book.file for book in books]
    folders = sorted(_folders(files))
    if is_folder and path in folders:
        return [path], []
    if not (wanted := _slug(path)):
        return [folder for folder in folders if folder == path], []
    slugs = list(zip(folders, _slugs(folders), strict=True))
    whole = [path] if path in folders else [folder for folder, slug in slugs if slug == wanted]
    ending = [folder for folder, slug in slugs if slug.endswith(f"/{wanted}")]
    if is_folder:
        return whole or ending, []
    if whole:
        stems = zip(books, _slugs(files, bare=True), strict=True)
        return whole, [book for book, stem in stems if stem == wanted]
    aliases = _aliases(books)
    named = [book for book, names in aliases.items() if f"\0{wanted}\0" in names]
    if ending or named:
        inside = set(_under(named, ending))  # such as the README that bears its folder's name
        return ending, [book for book in named if book not in inside]
    holding = [book for book, names in aliases.items() if wanted in names]
    as_words = [book for book in holding if f"-{wanted}-" in aliases[book].replace("\0", "-")]
    return [], as_words or holding


def _aliases(books: Sequence[Book]) -> dict[Book, str]:
    """Each work's names, between NULs."""
    files = [book.file for book in books]
    bases = [file.rpartition("/")[2] for file in files]
    titles = ["\0".join(book.outline.folded_titles).replace("\1", "") for book in books]
    title_slugs = _slug("\0\1\0".join(titles)).split("\0\1\0") if books else []
    columns = zip(_slugs(files), _slugs(bases), _slugs(bases, bare=True), title_slugs, strict=True)
    return {
        book: "\0".join(("", book.id, *names, ""))
        for book, names in zip(books, columns, strict=True)
    }


def _no_single(
    books: Sequence[Book], name: str, folders: Sequence[str], works: Sequence[Book]
) -> LocationError:
    if folders or works:
        kinds = " and ".join(["subfolders"] * bool(folders) + ["works"] * bool(works))
        return LocationError(
            f'"{name}" fits several {kinds}; choose one of {_name_all(folders, works)}.'
        )
    if not books:
        return LocationError(f'No work is named "{name}", as the folder has none; add some texts.')
    wanted = f"\0{_slug(name[:_MAX_TITLE_CHARS])}\0"
    pairs = {wanted[start : start + 2] for start in range(len(wanted) - 1)}

    def likeness(names: str) -> int:
        return sum(map(names.__contains__, pairs))

    aliases = _aliases(books)
    closest_first = sorted(books, key=lambda book: -likeness(aliases[book]))
    near = [
        folder
        for folder in sorted(_folders(book.file for book in books))
        if 2 * likeness(f"\0{_slug(folder.rpartition('/')[2])}\0") > len(pairs)
    ]
    return LocationError(
        f'No work is named "{name}"; choose one of {_name_all(near[:3], closest_first)}.'
    )


def _name_all(folders: Sequence[str], books: Sequence[Book]) -> str:
    names = [f"{folder}/" for folder in folders[:_MAX_NAMED]]
    names += (f"{book.id} ({book.outline.title[:_MAX_TITLE_CHARS]})" for book in books[:_MAX_NAMED])
    named = ", ".join(names[:_MAX_NAMED])
    rest = len(folders) + len(books) - _MAX_NAMED
    return f"{named}, or the {rest:,} others in the list of works" if rest > 0 else named
