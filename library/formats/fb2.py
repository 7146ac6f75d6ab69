"""Reads a FictionBook, by giving its tags their names in HTML."""

import re
from pathlib import Path

from lxml import etree

from library.chapters import Paragraph
from library.formats import html, inline, limits
from library.formats.archive import Element, text_of
from library.formats.encoding import decode

_PICTURES = re.compile(rb"<binary\b[^<]*</binary>")
_IN_HTML = {
    **dict.fromkeys(("v", "subtitle", "text-author", "date", "empty-line"), "p"),
    **dict.fromkeys(("epigraph", "cite", "poem", "annotation"), "blockquote"),
    **dict.fromkeys(("body", "stanza", "title"), "div"),
    **dict.fromkeys(("style", "image"), "span"),
    "strikethrough": "s",
}


def read(path: Path) -> tuple[str, list[Paragraph]]:
    source = decode(_PICTURES.sub(b"", path.read_bytes())).lstrip()
    limits.check(source.count("<"), limits.MAX_TAGS, "tags")
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    book = etree.fromstring(source.encode(), parser)
    parts = [*book.findall("{*}description/{*}title-info/{*}annotation"), *book.findall("{*}body")]
    pages = "".join(map(_as_html, parts))
    return text_of(book.find(".//{*}book-title")), html.parse(pages).paragraphs


def _as_html(body: Element) -> str:
    for title in body.findall(".//{*}section/{*}title"):
        words = " ".join(map(text_of, title))
        first = title.getnext()
        title.clear()
        if body.get("name") in ("notes", "comments") and first is not None:
            first.text = f"{inline.note_mark(words)} {first.text or ''}"
        else:
            title.tag = f"h{min(len(list(title.iterancestors('{*}section'))), 6)}"
            title.text = words
    for element in body.iter("{*}*"):
        name = etree.QName(element).localname
        element.tag = _IN_HTML.get(name, name)
        if name == "a" and element.get("type") == "note":
            element.text, element[:] = inline.note_mark(text_of(element).strip("{}")), []
    return etree.tostring(body, method="html", encoding="unicode")
