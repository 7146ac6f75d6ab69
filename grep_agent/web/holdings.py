"""The library as the page sees it: a recent look at the folder, and its tree."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from grep_agent.web.views import Json
from library import FolderError, LocationError, Shelf
from library.inner import (
    Book,
    Catalog,
    StaleBookError,
    check_unchanged,
    fold,
    path_of,
    pinned,
    scan,
)

_Result = TypeVar("_Result")
_ENTRIES_SHOWN = 100
# A large folder is not walked at every keystroke. A small one is, since that costs nothing.
_KEPT_S_FOR_A_WORK = 0.00025
_LONGEST_KEPT_S = 5


class Holdings:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._lock = threading.Lock()
        self._recent: Shelf | None = None
        self._expiry = 0.0

    def shelf(self, *, fresh: bool = False) -> Shelf:
        with self._lock:
            if fresh or not self._recent or time.monotonic() > self._expiry:
                self._recent = pinned(self._shelf)
                kept_s = min(len(scan(self._recent).books) * _KEPT_S_FOR_A_WORK, _LONGEST_KEPT_S)
                self._expiry = time.monotonic() + kept_s
            return self._recent

    def consult(self, action: Callable[[Shelf], _Result]) -> _Result:
        """Run `action` on the recent look, and on a new one if a file has changed since."""
        try:
            return action(self.shelf())
        except (StaleBookError, FolderError, LocationError):
            return action(self.shelf(fresh=True))

    def with_book(self, file: str, action: Callable[[Book], _Result]) -> _Result:
        """Only a work's exact `file` is taken, so nothing outside the library can be named."""

        def on_shelf(shelf: Shelf) -> _Result:
            catalog = scan(shelf)
            if book := next((book for book in catalog.books if book.file == file), None):
                check_unchanged(shelf, [file])
                return action(book)
            reason = _reasons(catalog).get(file) or "It may have been moved or renamed."
            raise LocationError(f"{file} is not among the works. {reason}")

        return self.consult(on_shelf)

    def path(self, file: str) -> Path:
        return self.with_book(file, lambda book: path_of(self._shelf, book.file))

    def summary(self, scope: Sequence[str]) -> Json:
        catalog = scan(self.shelf())
        return {
            "name": ", ".join(path.name for path in self._shelf.paths),
            "path": str(self._shelf),
            "works": len(catalog.select(scope)),
            "skipped": len(catalog.skipped),
        }

    def entries(self, folder: str, name: str, offset: int, only_skipped: bool) -> Json:
        """What a folder holds; or, given part of a `name`, all that bears it at any depth."""
        catalog = scan(self.shelf())
        titles = {book.file: book.outline.title for book in catalog.books}
        reasons = _reasons(catalog)
        files = [file for file in sorted(titles | reasons) if file.startswith(folder)]
        counts = _works_in_folders(files, titles)
        if only_skipped:
            listed = list(reasons)
        elif wanted := fold(name).split():
            every = [*counts, *files]
            names = fold("\0".join(f"{path} {titles.get(path, '')}" for path in every)).split("\0")
            pairs = zip(every, names, strict=False)
            listed = [path for path, known in pairs if all(word in known for word in wanted)]
        else:
            listed = [path for path in (*counts, *files) if _parent(path) == folder]
        shown = [
            {
                "path": path,
                "title": titles.get(path),
                "reason": reasons.get(path),
                "works": counts.get(path),
            }
            for path in listed[offset:][:_ENTRIES_SHOWN]
        ]
        return {"entries": shown, "total": len(listed)}

    def drop_folder(self, folder: str) -> Path:
        """Where a dropped file goes: a folder of the tree, or else the first that was opened."""
        catalog = scan(self.shelf())
        files = (*(book.file for book in catalog.books), *_reasons(catalog))
        if not folder:
            candidates = list(self._shelf.paths)
        elif folder.endswith("/") and any(file.startswith(folder) for file in files):
            candidates = [path_of(self._shelf, folder)]
        else:
            raise LocationError(f"{folder} is not a folder of the library; choose one in the tree.")
        if found := next(filter(Path.is_dir, candidates), None):
            return found
        raise FolderError("There is no folder to copy it into; give --texts a folder.")

    def entry_at(self, path: Path) -> Json:
        """What became of a file that was just added."""
        catalog = scan(self.shelf(fresh=True))
        reasons = _reasons(catalog)
        works = [book.file for book in catalog.books]
        for file in (*works, *reasons):
            if file.endswith(path.name) and path_of(self._shelf, file) == path:
                return {"path": file, "readable": file in works, "reason": reasons.get(file)}
        reason = "Its name, --glob or an .ignore file leaves it out."
        return {"path": path.name, "readable": False, "reason": reason}


def _reasons(catalog: Catalog) -> dict[str, str]:
    """A work may have several parts that were not read."""
    reasons: dict[str, str] = {}
    for each in catalog.skipped:
        reasons[each.file] = f"{reasons.get(each.file, '')} {each.reason}".lstrip()
    return reasons


def _parent(path: str) -> str:
    return path[: path.rstrip("/").rfind("/") + 1]


def _works_in_folders(files: Sequence[str], titles: dict[str, str]) -> dict[str, int]:
    direct: Counter[str] = Counter()
    for file in files:
        direct[_parent(file)] += file in titles
    counts: Counter[str] = Counter()
    for folder, works in direct.items():
        while folder:
            counts[folder] += works
            folder = _parent(folder)
    return dict(sorted(counts.items()))
