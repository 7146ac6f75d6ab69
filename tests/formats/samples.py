"""Builds tiny EPUB, DOCX and PDF files, and views of a document that are easy to compare."""

import io
from collections.abc import Mapping, Sequence
from zipfile import ZIP_DEFLATED, ZipFile

from library.document import Block, Document

PROSE = "The keeper climbed the stairs and trimmed the lamp, as he did on every night of the year."


def titles(document: Document) -> list[str]:
    return [chapter.title for chapter in document.chapters]


def texts(document: Document) -> list[str]:
    blocks = [*document.front, *(b for chapter in document.chapters for b in chapter.blocks)]
    return [block.text for block in blocks]


def chapters(document: Document) -> list[tuple[str, list[str]]]:
    return [(c.title, [block.text for block in c.blocks]) for c in document.chapters]


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def epub_members(pages: dict[str, str], nav: str = "", ncx: str = "") -> dict[str, str]:
    items = "".join(
        f'<item id="{i}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for i, name in reversed(list(enumerate(pages)))
    )
    spine = "".join(f'<itemref idref="{i}"/>' for i in range(len(pages)))
    members = {
        f"book/{name}": f"<html><head><title/></head><body>{body}</body></html>"
        for name, body in pages.items()
    }
    if nav:
        items += '<item id="nav" href="nav.xhtml" properties="nav"/>'
        members["book/nav.xhtml"] = f"<html><body><nav><ol>{nav}</ol></nav></body></html>"
    if ncx:
        items += '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        members["book/toc.ncx"] = f"<ncx><navMap>{ncx}</navMap></ncx>"
    return members | {
        "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
        "book/book.opf": (
            '<package xmlns="http://www.idpf.org/2007/opf"><metadata>'
            '<title xmlns="http://purl.org/dc/elements/1.1/">The Lamp</title></metadata>'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
        ),
    }


def epub(pages: dict[str, str], nav: str = "", ncx: str = "") -> bytes:
    return zipped(epub_members(pages, nav, ncx))


def word_part(content: str) -> str:
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return f'<w:document xmlns:w="{namespace}">{content}</w:document>'


def word_paragraph(text: str, style: str = "") -> str:
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}<w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body: str, **parts: str) -> bytes:
    parts["document"] = f"<w:body>{body}</w:body>"
    return zipped({f"word/{name}.xml": word_part(content) for name, content in parts.items()})


def printed(*lines: str, top: int = 700, size: int = 10) -> str:
    """PDF drawing commands for lines in a column. An empty line leaves a gap."""
    return "".join(
        f"BT /F {size} Tf 72 {top - row * size * 1.2} Td <{line.encode('cp1252').hex()}> Tj ET\n"
        for row, line in enumerate(lines)
        if line
    )


PICTURE = "q 400 0 0 600 72 100 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"


def pdf(
    *pages: str, title: str = "", bookmarks: Sequence[tuple[str, int]] = (), trailer: str = ""
) -> bytes:
    first_page, first_mark = 6, 6 + 2 * len(pages)
    kids = " ".join(f"{first_page + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 5 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<</Title({title})>>",
        f"<</First {first_mark} 0 R>>" if bookmarks else "<<>>",
    ]
    for content in pages:
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    for i, (label, page) in enumerate(bookmarks, 1):
        following = f"/Next {first_mark + i} 0 R" if i < len(bookmarks) else ""
        objects.append(f"<</Title({label})/Dest[{first_page + 2 * page - 2} 0 R/Fit]{following}>>")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{trailer}>>"
    return f"{body}{table}{end}\nstartxref\n{len(body)}\n%%EOF\n".encode()


def placed(*words: tuple[float, float, str], size: float = 10) -> str:
    """PDF drawing commands for text at (x, y), in the order given."""
    return "".join(
        f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n"
        for x, y, text in words
    )


def blocks_of(document: Document) -> list[Block]:
    return [*document.front, *(b for chapter in document.chapters for b in chapter.blocks)]


def section_of(document: Document, opening: str) -> tuple[str, ...]:
    """The headings above the first paragraph that starts so."""
    return next(block.section for block in blocks_of(document) if block.text.startswith(opening))
