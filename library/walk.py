"""Find the files of a folder."""

import os
import stat
from collections import deque

from library.cache import Stamp
from library.errors import FolderError

_HIDDEN_STARTS = (".", "~$")
_LEFTOVER_ENDS = ("~", ".swp", ".crdownload")
_SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}


def walk(folder: str) -> dict[str, Stamp | str]:
    """Each file's stamp, or the reason why it has none, by relative name in sorted order."""
    found: dict[str, Stamp | str] = {}
    visited: set[tuple[int, int]] = set()
    pending = deque([""])
    while pending:
        prefix = pending.popleft()
        try:
            status = os.stat(f"{folder}/{prefix}")  # noqa: PTH116 - this runs on every call
            if (status.st_dev, status.st_ino) in visited:
                continue
            visited.add((status.st_dev, status.st_ino))
            entries = [e for e in os.scandir(f"{folder}/{prefix}") if not _is_ignored(e.name)]
        except OSError as error:
            if not prefix:
                raise _folder_error(folder, error) from None
            found[prefix] = _refusal(error)
            continue
        for entry in entries:
            name = prefix + entry.name
            try:
                status = entry.stat()
            except OSError as error:
                if entry.is_symlink() or not isinstance(error, FileNotFoundError):
                    found[name] = _refusal(error)
                continue
            if stat.S_ISREG(status.st_mode):
                found[name] = Stamp.of(status)
            elif not stat.S_ISDIR(status.st_mode):
                found[name] = "It is a pipe, a socket or a device; save its text as a file."
            elif entry.is_symlink():  # last, so that a folder is known by its real name
                pending.append(f"{name}/")
            else:
                pending.appendleft(f"{name}/")
    return dict(sorted(found.items()))


def _is_ignored(name: str) -> bool:
    return (
        name.startswith(_HIDDEN_STARTS)
        or name.endswith(_LEFTOVER_ENDS)
        or name[0] == "#" == name[-1]
        or name.lower() in _SYSTEM_NAMES
    )


def _refusal(error: OSError) -> str:
    return f"It cannot be opened ({error.strerror}); check its permissions, or where it links to."


def _folder_error(folder: str, error: OSError) -> FolderError:
    if isinstance(error, FileNotFoundError):
        return FolderError(
            f"There is no folder {folder}; create it and put your texts in it, "
            "or name another with --texts."
        )
    if isinstance(error, NotADirectoryError):
        return FolderError(f"{folder} is a file; name the folder that holds it.")
    return FolderError(f"{folder} cannot be opened ({error.strerror}); check its permissions.")
