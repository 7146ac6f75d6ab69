"""Reads EPUB 2 and 3: the spine gives the text, the table of contents the chapters."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from library.chapters import Paragraph
from library.errors import UnreadableFileError
from library.formats import gutenberg, html
from library.formats.archive import Archive, Element, resolve, text_of
from library.formats.encoding import decode
from library.formats.html.looks import Rules, rules_of
from library.formats.outline import Entry, apply_outline

_Link = tuple[str, int, str]  # where it points, its level, its label


def read(path: Path) -> tuple[str, list[Paragraph]]:
    with ZipFile(path) as zip_file:
        archive = Archive(zip_file)
        rootfile = next(archive.xml("META-INF/container.xml").iter("{*}rootfile"))
        package_name = rootfile.get("full-path", "")
        package = archive.xml(package_name)
        items = {resolve(package_name, i.get("href", "")): i for i in package.iter("{*}item")}
        spine = _spine(package, items)
        _refuse_drm(archive, spine)
        paragraphs: list[Paragraph] = []
        places: dict[tuple[str, str], int] = {}
        rules = cache(partial(_rules, archive))

        def linked(page_name: str, link: str) -> Rules:
            return rules(resolve(page_name, link))

        for name in spine:
            page = html.Page(linked=partial(linked, name))
            html.parse(decode(archive.read(name)), page)
            for anchor, index in {**page.anchors, "": 0}.items():
                places[name, anchor] = len(paragraphs) + index
            paragraphs += page.paragraphs
        outline = apply_outline(paragraphs, _entries(archive, items, places))
    title, paragraphs = gutenberg.strip_paragraphs(outline)
    return text_of(package.find("{*}metadata//{*}title")) or title, paragraphs


def _rules(archive: Archive, name: str) -> Rules:
    return rules_of(archive.read(name).decode(errors="replace")) if name in archive else {}


def _spine(package: Element, items: dict[str, Element]) -> list[str]:
    pages = {
        item.get("id"): name
        for name, item in items.items()
        if "ml" in item.get("media-type", "html")  # HTML or XML, not a picture
    }
    references = dict.fromkeys(ref.get("idref") for ref in package.iter("{*}itemref"))
    return [pages[reference] for reference in references if reference in pages]


def _refuse_drm(archive: Archive, spine: list[str]) -> None:
    """Books without DRM list their obfuscated fonts in the same place."""
    if "META-INF/encryption.xml" in archive:
        references = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        if not {resolve("", ref.get("URI", "")) for ref in references}.isdisjoint(spine):
            raise UnreadableFileError("It is encrypted with DRM; use a copy without DRM.")


def _entries(
    archive: Archive, items: dict[str, Element], places: dict[tuple[str, str], int]
) -> Iterator[Entry]:
    navs = [name for name, item in items.items() if "nav" in item.get("properties", "").split()]
    ncxs = [name for name, item in items.items() if "ncx" in item.get("media-type", "")]
    for name in navs[:1] + ncxs[:1]:
        if name not in archive:
            continue
        try:
            links = list((_nav_links if name in navs else _ncx_links)(archive.xml(name)))
        except etree.XMLSyntaxError:
            continue  # The text is still whole, and has its own headings.
        for link, level, label in links:
            file, _, anchor = link.partition("#")
            target = resolve(name, file) if file else name
            index = places.get((target, unquote(anchor)), places.get((target, "")))
            if index is not None:
                yield Entry(index, level, label)
        if links:
            return


def _nav_links(root: Element) -> Iterator[_Link]:
    navs = list(root.iter("{*}nav"))
    contents = [nav for nav in navs if "toc" in nav.attrib.values()] or navs
    for link in contents[0].iter("{*}a") if contents else ():
        level = len(list(link.iterancestors("{*}li")))
        yield link.get("href", ""), level or 1, text_of(link)


def _ncx_links(root: Element) -> Iterator[_Link]:
    for point in root.iter("{*}navPoint"):
        level = len(list(point.iterancestors("{*}navPoint"))) + 1
        for content in point.findall("{*}content"):
            yield content.get("src", ""), level, text_of(point.find("{*}navLabel"))
