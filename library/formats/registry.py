"""The table of formats. It drives detection, size limits, late imports and the cache's version."""

from typing import Literal, NamedTuple

ZIP = rb"PK\x03\x04|PK\x05\x06"
OLD_OFFICE = rb"\xd0\xcf\x11\xe0"
_XML_START = rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?"
_IMAGE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}..\0\0"
_MAIL_HEADER = rb"(?i:From|To|Date|Subject|Received|[a-z]+(-[a-z]+)+): "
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
    Format("ODT", "odt", ".odt .ott", "lxml", "zip", member=_OPEN_DOCUMENT + "text"),
    Format("RTF", "rtf", ".rtf", "", "binary", rb"(\xef\xbb\xbf)?\s*\{\\rtf"),
    Format("PPTX", "pptx", ".pptx .pptm .ppsx", "lxml", "zip", member="ppt/"),
    Format("ODP", "odt", ".odp", "lxml", "zip", member=_OPEN_DOCUMENT + "presentation"),
    Format("XLSX", "workbook", ".xlsx .xlsm", "lxml", "zip", member="xl/"),
    Format("ODS", "workbook", ".ods", "lxml", "zip", member=_OPEN_DOCUMENT + "spread"),
    Format("XLS", "workbook", ".xls", "lxml xlrd", "binary"),
    Format("DOC", "old_office", ".doc", "office_oxide lxml", "binary"),
    Format("PPT", "old_office", ".ppt", "office_oxide lxml", "binary"),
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
    Format("LaTeX", "latex", ".tex .latex .ltx", "pylatexenc"),
    Format("notebook", "notebook", ".ipynb", "markdown_it lxml"),
    Format("subtitles", "subtitles", ".srt .vtt .sbv", signature=rb"WEBVTT\s"),
    Format("FB2", "fb2", ".fb2", "lxml", signature=_XML_START + rb"<FictionBook"),
    Format("MOBI", "mobi", ".mobi .azw .azw3", "lxml", "binary", rb".{60}BOOKMOBI"),
    Format("mbox", "mbox", "", "lxml", "binary", rb"From [^\n]*\d:\d\d[^\n]*\n" + _MAIL_HEADER),
    Format("mbox", "mbox", ".mbox .mbx", "lxml"),
    Format("MHTML", "mhtml", ".mhtml .mht", "lxml"),
    Format("EML", "mail", ".eml", "lxml", signature=rb"(Return-Path|Delivered-To|MIME-Version): "),
    Format("an image", "picture", ".png .jpg .jpeg .tif .tiff", "rapidocr", "binary", _IMAGE),
    TEXT,
)

# What is recognised and not read, by a pattern for its first bytes.
REFUSED = {
    rb"\0\0\0.ftyp(hei[cx]|mif1|avif)": "It is a HEIC or AVIF image; save it as JPEG for OCR.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": (
        "It is an archive; unpack it into the folder."
    ),
    OLD_OFFICE: (
        "This old Office or Outlook format is not supported; save a message as EML, "
        "or convert it with LibreOffice: soffice --convert-to pdf FILE."
    ),
}

PACKAGES = tuple(sorted({name for entry in FORMATS for name in entry.packages.split()}))
