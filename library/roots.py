"""The folders and files that a shelf is made of, and the names that their works go by."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from library.errors import FolderError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class Root:
    """A file is known by `label`, and so is a folder that is one of several."""

    path: Path
    label: str
    is_alone: bool

    @property
    def prefix(self) -> str:
        """What the names of a folder's files start with."""
        return "" if self.is_alone else f"{self.label}/"


def absolute_paths(paths: Paths) -> tuple[Path, ...]:
    """Each path once. An unknown `~user` is left as typed, as a shell leaves it."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    found = (Path(os.path.expanduser(path)).absolute() for path in given)  # noqa: PTH111
    return tuple(dict.fromkeys(path.resolve() if ".." in path.parts else path for path in found))


def roots_of(paths: Paths) -> tuple[Root, ...]:
    """Namesakes are told apart by as many of the folders above them as it takes."""
    found = absolute_paths(paths)
    if not found:
        raise FolderError("No texts are named; give a folder or a file.")
    depths = dict.fromkeys(found, 1)
    while True:
        labels = {path: path.parts[1:][-depth:] or ("root",) for path, depth in depths.items()}
        owners: dict[str, list[Path]] = {}
        for path, label in labels.items():
            owners.setdefault(label[0], []).append(path)
        # Labels may start alike only where that is the very same folder.
        clashing = [
            path
            for paths in owners.values()
            if len({path.parts[: -depths[path]] for path in paths}) > 1
            for path in paths
            if depths[path] < len(path.parts) - 1
        ]
        if not clashing:
            return tuple(Root(path, "/".join(labels[path]), len(found) == 1) for path in found)
        for path in clashing:
            depths[path] += 1


def path_in(roots: Iterable[Root], file: str) -> Path | None:
    """Where a work's `file` is on the disk."""
    for root in roots:
        if file == root.label and not root.path.is_dir():
            return root.path
        if file.startswith(root.prefix):
            return root.path / file.removeprefix(root.prefix)
    return None


def name_in(roots: Iterable[Root], typed: str) -> str | None:
    """The `file` of a path that exists, as a shell completes it. A folder's ends with a slash."""
    if not os.path.exists(typed):  # noqa: PTH110 - which also takes a name that is too long
        return None
    (path,) = absolute_paths(typed)
    for root in roots:
        if path == root.path:
            return root.prefix if path.is_dir() else root.label
        if path.is_relative_to(root.path):
            return root.prefix + path.relative_to(root.path).as_posix() + "/" * path.is_dir()
    return None
