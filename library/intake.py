"""Turn files into books: from the cache where it has them, and else by reading them."""

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path

from library import left_out
from library.bundle import Bundle, Content
from library.cache import PassingFault, TextCache, extract
from library.errors import StaleBookError
from library.roots import Root, path_in
from library.stamp import Stamp

Progress = Callable[[int, int], None]

_PARALLEL_FROM_BYTES = 2 << 20  # below this, starting the workers costs more than it saves
# Opening an entry costs as much as scanning 100 kB, so a folder's small files share one.
_SMALL_BYTES = 100_000
_FEW_FILES = 64
_LOOSE_SHARE = 0.02  # writing a shared entry is slow, so this many of its files may change first
_SHARED_FOR_S = 7 * 24 * 3600  # then it is written again, without the text of deleted files


class Intake:
    def __init__(self, roots: Sequence[Root], all_files: bool, progress: Progress) -> None:
        self.cache = TextCache()
        self._roots, self._all_files, self._progress = roots, all_files, progress

    def path(self, file: str) -> str:
        return str(path_in(self._roots, file))

    def load(self, files: Mapping[str, Stamp]) -> tuple[dict[str, Content], set[str]]:
        """What each file holds, and which of them were not in the cache."""
        folders = [root for root in self._roots if len(files) >= _FEW_FILES and root.path.is_dir()]
        shared = {root: self.cache.entry(f"{root.path}/") for root in folders}
        found: dict[str, Content] = {}
        for root, bundle in shared.items():
            found |= bundle.matching(files, root.prefix)
        rest = {} if len(found) == len(files) else {f: files[f] for f in files if f not in found}
        small, new = self._load_each(rest, found)
        for root, bundle in shared.items():
            joining = {file: small[file] for file in small if file.startswith(root.prefix)}
            if _is_due(bundle, len(joining)) and self._share(root, bundle, joining, files, found):
                found |= self.cache.entry(f"{root.path}/").matching(files, root.prefix)
        if not all(isinstance(found[file], PassingFault) for file in new):
            self.cache.prune()
        if self._all_files:  # so a key is never copied into the cache
            keys = [file for file, content in found.items() if content == left_out.KEY]
            found |= {file: extract(self.path(file), with_keys=True) for file in keys}
        return found, new

    def _load_each(
        self, files: dict[str, Stamp], found: dict[str, Content]
    ) -> tuple[dict[str, str], set[str]]:
        """Add to `found`. Gives where the small entries are, and which files had to be read."""
        small: dict[str, str] = {}
        paths = {file: self.path(file) for file in files}

        def fetch(file: str) -> bool:
            entry = self.cache.entry(paths[file])
            for content in entry.matching({"": files[file]}).values():
                found[file] = content
                if entry.size() <= _SMALL_BYTES:
                    small[file] = entry.path
                return True
            return False

        missing = [file for file in files if not fetch(file)]
        finished = count(1)

        def advance() -> None:
            if (done := next(finished)) <= len(missing):
                self._progress(done, len(missing))

        is_heavy = sum(files[file].size for file in missing) > _PARALLEL_FROM_BYTES
        if is_heavy and len(missing) > 1 and self.cache.is_writable():
            from library.workers import fill_cache

            fill_cache({paths[file]: files[file] for file in missing}, advance)
        for file in missing:
            if not fetch(file):
                found[file] = self.cache.refresh(paths[file], files[file])
                fetch(file)  # so that the texts of a whole folder are not held in memory
                advance()
        return small, set(missing)

    def _share(
        self,
        root: Root,
        old: Bundle,
        joining: dict[str, str],
        files: Mapping[str, Stamp],
        found: Mapping[str, Content],
    ) -> bool:
        """Write the folder's entry anew. It keeps the files that this call's globs left out."""
        folder = f"{root.path}/"
        stamps = {
            name: stamp
            for name, stamp in old.stamps()
            if files.get(root.prefix + name) == stamp or stamp.fits(folder + name)
        }
        contents = old.matching(stamps)
        for file in joining:
            name = file.removeprefix(root.prefix)
            stamps[name], contents[name] = files[file], found[file]
        try:
            rows = ((name, stamps[name], contents[name]) for name in sorted(stamps))
            if not self.cache.store(folder, rows):
                return False
        except StaleBookError:
            return False
        for file, entry in joining.items():
            # What is slow to read stays, for a call that names a folder above or below this one.
            if file.lower().endswith((".txt", ".md")):
                with contextlib.suppress(OSError):
                    Path(entry).unlink()
        return True


def _is_due(bundle: Bundle, joining: int) -> bool:
    if joining >= max(_FEW_FILES, len(bundle.names) * _LOOSE_SHARE):
        return True
    with contextlib.suppress(OSError):
        return time.time() - Path(bundle.path).stat().st_mtime > _SHARED_FOR_S
    return False
