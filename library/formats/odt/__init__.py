"""Reads OpenDocument texts and presentations as they print, with tracked changes accepted."""

from pathlib import Path
from zipfile import ZipFile

from library.chapters import Paragraph
from library.formats.archive import Archive, Element
from library.formats.odt.body import Body
from library.formats.odt.styles import Styles
from library.formats.office import attribute, declared_title, open_document, tag_of
from library.formats.prose import in_margin, printed_title
from library.formats.slides import slide_paragraphs


def read(path: Path) -> tuple[str, list[Paragraph]]:
    with ZipFile(path) as zip_file:
        archive = Archive(zip_file)
        content = open_document(archive)
        shared = [archive.xml("styles.xml")] if "styles.xml" in archive else []
        styles = Styles([*shared, content])
        body = Body(archive, styles)
        paragraphs = [p for text in content.iterfind("{*}body/{*}text") for p in body.noted(text)]
        for number, page in enumerate(content.iterfind("{*}body/{*}presentation/{*}page"), 1):
            paragraphs += _slide(number, page, body, styles)
        if content.find("{*}body/{*}text") is not None:
            paragraphs += _margins(shared, Body(archive, Styles(shared)))
        return printed_title(paragraphs) or declared_title(archive), paragraphs


def _margins(shared: list[Element], body: Body) -> list[Paragraph]:
    parts = [e for root in shared for e in root.iterfind("{*}master-styles/{*}master-page/*")]
    found: list[Paragraph] = []
    for margin in ("header", "footer"):
        own = [
            e for e in parts if tag_of(e).startswith(margin) and attribute(e, "display") != "false"
        ]
        found += in_margin(body.inside(own), margin)
    return found


def _slide(number: int, page: Element, body: Body, styles: Styles) -> list[Paragraph]:
    titles = [shape for shape in page if attribute(shape, "class") == "title"]
    notes = page.findall("{*}notes")
    return slide_paragraphs(
        number,
        " ".join(paragraph.text for paragraph in body.inside(titles)),
        body.inside(shape for shape in page if shape not in titles and shape not in notes),
        body.inside(notes),
        is_hidden=styles.of(attribute(page, "style-name")).get("visibility") == "hidden",
    )
