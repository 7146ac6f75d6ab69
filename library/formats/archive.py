"""The ZIP container of EPUB and DOCX files, unpacked in memory and within limits."""

import posixpath
import unicodedata
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from library.errors import UnreadableFileError
from library.formats import limits
from library.formats.lines import one_line

Element = etree._Element


class Archive:
    def __init__(self, zip_file: ZipFile) -> None:
        self._zip_file = zip_file
        self._members = {_key(member.filename): member for member in zip_file.infolist()}
        self._unpacked_bytes = 0
        self._tags = 0

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    def read(self, name: str) -> bytes:
        member = self._members[_key(name)]
        if member.flag_bits & 1:
            raise UnreadableFileError("It is password-protected; save a copy with no password.")
        # Neither format allows other methods, and Python cannot bound their output.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile(name)
        self._unpacked_bytes += member.file_size
        limits.check_bytes(self._unpacked_bytes, limits.MAX_UNPACKED_BYTES, "of unpacked text")
        with self._zip_file.open(member) as file:
            data = file.read(member.file_size)
        self._tags += data.count(b"<")
        limits.check(self._tags, limits.MAX_TAGS, "tags")
        return data

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
        try:
            return etree.fromstring(self.read(name).lstrip(), parser)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise limits.too_deep(limits.MAX_XML_NESTING) from error
            raise


def resolve(base: str, link: str) -> str:
    """The member that a link in the member `base` points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link))).lstrip("/")


def text_of(element: Element | None) -> str:
    return "" if element is None else one_line("".join(map(str, element.itertext())))


def _key(name: str) -> str:
    """Books made on Windows or macOS are careless about case and accents in links."""
    return unicodedata.normalize("NFC", name).lower()
