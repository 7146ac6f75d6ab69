"""The table of formats. It drives detection, size limits, late imports and the cache's version."""

from typing import Literal, NamedTuple

ZIP = rb"PK\x03\x04|PK\x05\x06"
OLD_OFFICE = rb"\xd0\xcf\x11\xe0"
_XML_START = rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument."


class Format(NamedTuple):
    name: str
    reader: str  # a module of this package, with `read(path) -> (title, paragraphs)`
    extensions: str
    packages: str = ""  # what the reader imports, outside the standard library
    # "text" has the lower size limit. The others must show their signature or their member.
    container: Literal["text", "binary", "zip"] = "text"
    signature: bytes = b""  # a pattern for the first bytes, which outranks the extension
    member: str = ""  # in a ZIP: how a member's name starts, or the `mimetype` member's text


TEXT = Format("text", "text", "")
FORMATS = (
    Format("PDF", "pdf", ".pdf", "pypdfium2", "binary", rb"%PDF-"),
    Format("EPUB", "epub", ".epub", "lxml", "zip", member="META-INF/container.xml"),
    Format("DOCX", "docx", ".docx .docm .dotx", "lxml", "zip", member="word/"),
    Format("XLSX", "workbook", ".xlsx .xlsm .xlsb", "python_calamine", "zip", member="xl/"),
    Format("ODS", "workbook", ".ods", "python_calamine", "zip", member=_OPEN_DOCUMENT + "spread"),
    Format("XLS", "workbook", ".xls", "python_calamine", "binary"),
    Format("CSV", "delimited", ".csv .tsv .tab"),
    Format("Markdown", "markdown", ".md .markdown .mdown .mkd", "markdown_it lxml"),
    Format("reStructuredText", "rst", ".rst .rest", "docutils"),
    Format(
        "HTML",
        "html",
        ".html .htm .xhtml",
        "lxml",
        signature=_XML_START + rb"(?i:<(!doctype html|html)\b)",
    ),
    TEXT,
)

# What is recognised and not read, by a pattern for its first bytes.
REFUSED = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": (
        "It is an image; run OCR on it and save the text."
    ),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": (
        "It is an archive; unpack it into the folder."
    ),
    rb"\{\\rtf": "RTF is not supported; save it as DOCX or text.",
    rb".{60}BOOKMOBI": (
        "Kindle books are not supported; convert it with Calibre: ebook-convert FILE book.epub."
    ),
    OLD_OFFICE: (
        "Old Office and Outlook formats are not supported; save it as DOCX, PPTX or EML, "
        "or convert it with LibreOffice: soffice --convert-to pdf FILE."
    ),
}

PACKAGES = tuple(sorted({name for entry in FORMATS for name in entry.packages.split()}))
