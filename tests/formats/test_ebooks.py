"""FictionBook and Kindle books."""

from itertools import accumulate
from struct import pack

import pytest

from library.errors import UnreadableFileError
from tests.formats.samples import chapters, texts

FB2 = """<?xml version="1.0" encoding="{}"?>
<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0"><description><title-info>
<book-title>Маяк</book-title></title-info></description><body>
<section><title><p>Глава 1</p><p>Масло</p></title>
<p>Смотритель поднялся по лестнице в 1974<a type="note">[1]</a> году.</p></section>
<section><title><p>Глава 2</p></title><poem><stanza><v>Море шумит.</v></stanza></poem></section>
</body><body name="notes"><section><title><p>1</p></title><p>Или позже.</p></section></body>
<binary id="a">iVBORw0KGgo</binary></FictionBook>"""


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1251", "utf-16"])
def test_a_fictionbook_has_chapters_and_notes(load, encoding):
    document = load(FB2.format(encoding).encode(encoding), "a.fb2")
    assert document.title == "Маяк"
    assert chapters(document) == [
        ("Глава 1 Масло", ["Смотритель поднялся по лестнице в 1974[^1] году."]),
        ("Глава 2", ["Море шумит.", "[^1] Или позже."]),
    ]


def mobi(*records, compression=2, encryption=0, trailers=0):
    head = pack(
        ">H2xIH2xH2x4sI4xI4xI", compression, 999, len(records), encryption, b"MOBI", 232, 65001, 6
    )
    head = (head.ljust(84, b"\0") + pack(">II", 244, 4)).ljust(242, b"\0")
    records = (head + pack(">H", trailers) + b"Lamp", *records)
    starts = accumulate(map(len, records[:-1]), initial=78 + 8 * len(records))
    table = b"".join(pack(">I4x", start) for start in starts)
    return bytes(60) + b"BOOKMOBI" + pack(">8xH", len(records)) + table + b"".join(records)


def test_a_kindle_book_is_unpacked_across_its_records(load):
    space_and_o, copy_of_four = b"\xef", pack(">H", 0x8000 | 4 << 3 | 1)
    first = b"<p>More" + space_and_o + b"il" + copy_of_four + b" caf\x01\xc3"
    data = mobi(first + b"\xa9\x01" + b"xy\x83", b"\x01\xa9.</p>" + b"\0\x81", trailers=3)
    document = load(data, "a.azw3")
    assert (document.title, texts(document)) == ("Lamp", ["More oil oil café."])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (mobi(b"Fog.", encryption=2), "DRM"),
        (mobi(b"Fog.", compression=17480), "ebook-convert"),
        (mobi(b"Fog.", b"Sea.")[:-9], "damaged"),
    ],
    ids=["drm", "huffman", "cut"],
)
def test_a_kindle_book_that_cannot_be_read_says_why(load, data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        load(data, "a.mobi")
