"""Finds one's way in the XML of office files, whatever its namespaces."""

from collections.abc import Iterator
from functools import lru_cache
from posixpath import basename, dirname, join
from typing import NamedTuple

from library.errors import UnreadableFileError
from library.formats.archive import Archive, Element, resolve, text_of


class Relation(NamedTuple):
    kind: str
    target: str  # a member of the archive, or an address outside it


def tag_of(element: Element) -> str:
    """Without the namespace, which differs between strict and transitional files."""
    return _local(element.tag)


@lru_cache(maxsize=4096)
def _local(name: object) -> str:
    return str(name).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {_local(key): str(value) for key, value in element.items()}


def attribute(element: Element | None, name: str) -> str:
    return "" if element is None else attributes(element).get(name, "")


def number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default


def relations(archive: Archive, part: str) -> dict[str, Relation]:
    """What a part refers to, by id. The part "" is the package itself."""
    name = join(dirname(part), "_rels", f"{basename(part)}.rels")
    found = {}
    for entry in archive.xml(name) if name in archive else ():
        target = entry.get("Target", "")
        target = target if entry.get("TargetMode") == "External" else resolve(part, target)
        found[entry.get("Id", "")] = Relation(basename(entry.get("Type", "")), target)
    return found


def targets(related: dict[str, Relation], kind: str) -> Iterator[str]:
    return iter(dict.fromkeys(entry.target for entry in related.values() if entry.kind == kind))


def main_part(archive: Archive, usual: str) -> str:
    return next(targets(relations(archive, ""), "officeDocument"), usual)


def declared_title(archive: Archive) -> str:
    names = (name for name in ("docProps/core.xml", "meta.xml") if name in archive)
    return next((text_of(archive.xml(name).find(".//{*}title")) for name in names), "")


def open_document(archive: Archive) -> Element:
    """The content of an OpenDocument file."""
    manifest = "META-INF/manifest.xml"
    if manifest in archive and b"encryption-data" in archive.read(manifest):
        raise UnreadableFileError("It is password-protected; save a copy with no password.")
    return archive.xml("content.xml")
