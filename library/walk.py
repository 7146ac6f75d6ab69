"""Find the files of some folders."""

import os
import stat
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from library import left_out
from library.errors import FolderError
from library.roots import Root
from library.stamp import Stamp

if TYPE_CHECKING:
    from library.globs import Rule

Files = dict[str, Stamp | str]
_NOT_A_FILE = "It is a pipe, a socket or a device; save its text as a file."


def walk(roots: Sequence[Root], globs: Sequence[str] = (), all_files: bool = False) -> Files:
    """Each file's stamp, or the reason why it is not read, by name in sorted order."""
    walker = _Walker(globs, all_files)
    statuses = {root: _status_of(root.path) for root in roots}
    # Outermost first, so that a folder inside another has the name that it has there.
    for root in sorted(roots, key=lambda root: len(root.path.parts)):
        if stat.S_ISDIR(statuses[root].st_mode):
            walker.add_folder(root)
        else:
            walker.add_file(root, statuses[root])
    return {name: walker.found[name] for name in sorted(walker.found)}


class _Walker:
    def __init__(self, globs: Sequence[str], all_files: bool) -> None:
        self.found: Files = {}
        self._globs, self._all_files = globs, all_files
        self._chosen: list[Rule] = []
        self._visited: dict[object, str] = {}  # each folder's prefix

    def add_file(self, root: Root, status: os.stat_result) -> None:
        """A file that is named is read whatever the globs say, as in ripgrep."""
        beside = self._visited.get(_identity(str(root.path.parent)))
        if beside is not None and beside + root.path.name in self.found:
            return
        if not stat.S_ISREG(status.st_mode):
            raise FolderError(f"{root.path} is neither a folder nor a file; save its text as one.")
        is_kept = self._all_files or not left_out.is_key_name(root.path.name)
        self.found[root.label] = Stamp.of(status) if is_kept else left_out.KEY

    def add_folder(self, root: Root) -> None:
        if self._globs:
            from library.globs import glob_rules

            self._chosen = glob_rules(self._globs, root.prefix)
        pending: deque[tuple[str, str, list[Rule]]] = deque([(str(root.path), root.prefix, [])])
        while pending:
            path, prefix, ignored = pending.popleft()
            try:
                entries = self._enter(path, prefix, is_root=prefix == root.prefix)
                if ".ignore" in entries and entries[".ignore"].is_file():
                    ignored = ignored + _ignore_rules(f"{path}/.ignore", prefix)
            except OSError as error:
                if prefix == root.prefix:
                    raise _folder_error(error.filename or path, error) from None
                self.found[prefix] = _refusal(error)
                continue
            for folder in self._add_entries(entries, prefix, ignored):
                # Links go last, so that a folder is known by its real name.
                push = pending.append if folder.is_symlink() else pending.appendleft
                push((folder.path, f"{prefix}{folder.name}/", ignored))

    def _enter(self, path: str, prefix: str, is_root: bool) -> dict[str, os.DirEntry[str]]:
        """A folder's entries, or none if it is left out or was seen before."""
        if (identity := _identity(path)) in self._visited:
            return {}
        entries = {entry.name: entry for entry in os.scandir(path)}
        name = prefix[:-1].rpartition("/")[2]
        if not (is_root or self._all_files) and left_out.is_dependency_folder(name, entries):
            self.found[prefix] = left_out.DEPENDENCIES
            return {}
        self._visited[identity] = prefix
        return entries

    def _add_entries(
        self, entries: dict[str, os.DirEntry[str]], prefix: str, ignored: "list[Rule]"
    ) -> list[os.DirEntry[str]]:
        """Add the files, and return the folders."""
        found, folders = self.found, []
        has_rules = bool(ignored or self._chosen)
        for base, entry in entries.items():
            is_ordinary = left_out.is_ordinary(base)
            if not is_ordinary and left_out.is_clutter(base):
                continue
            name = prefix + base
            if has_rules and not self._is_kept(name, entry, ignored):
                continue
            try:
                status = entry.stat()
            except OSError as error:
                if entry.is_symlink() or not isinstance(error, FileNotFoundError):
                    found[name] = _refusal(error)
                continue
            if stat.S_ISREG(status.st_mode):
                found[name] = Stamp.of(status) if is_ordinary or self._all_files else left_out.KEY
            elif stat.S_ISDIR(status.st_mode):
                folders.append(entry)
            else:
                found[name] = _NOT_A_FILE
        return folders

    def _is_kept(self, name: str, entry: os.DirEntry[str], ignored: "list[Rule]") -> bool:
        from library.globs import verdict

        try:
            is_folder = entry.is_dir()
        except OSError:
            is_folder = False
        name += "/" * is_folder
        if (chosen := verdict(self._chosen, name)) is not None:
            return chosen
        if not is_folder and any(rule.keeps for rule in self._chosen):
            return False
        return verdict(ignored, name) is not False


def _ignore_rules(path: str, prefix: str) -> "list[Rule]":
    from library.formats.encoding import decode
    from library.globs import ignore_rules

    return ignore_rules(decode(Path(path).read_bytes()), prefix)


def _identity(folder: str) -> object:
    status = os.stat(folder)  # noqa: PTH116 - this runs on every call
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)


def _status_of(path: Path) -> os.stat_result:
    try:
        return path.stat()
    except OSError as error:
        raise _folder_error(str(path), error) from None


def _refusal(error: OSError) -> str:
    return f"It cannot be opened ({error.strerror}); check its permissions, or where it links to."


def _folder_error(path: str, error: OSError) -> FolderError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return FolderError(
            f"There is no folder or file {path}; create it and put your texts in it, "
            "or name another with --texts."
        )
    return FolderError(f"{path} cannot be opened ({error.strerror}); check its permissions.")
