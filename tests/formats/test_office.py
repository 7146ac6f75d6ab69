"""PPTX, ODT, ODP, RTF and DOC."""

import io
from struct import pack, pack_into

import pptx
import pytest

from library.errors import UnreadableFileError
from tests.formats.samples import blocks_of, section_of, texts, titles, zipped


def deck():
    slides = pptx.Presentation()
    first = slides.slides.add_slide(slides.slide_layouts[1])
    first.shapes.title.text = "The Lamp"
    paragraph = first.placeholders[1].text_frame.paragraphs[0]
    for text, look in [("It burns 10", {}), ("6", {"baseline": "30000"}), (" hours", {})]:
        run = paragraph.add_run()
        run.text = text
        run.font._rPr.attrib.update(look)
    struck = paragraph.add_run()
    struck.text = " a day"
    struck.font._rPr.set("strike", "sngStrike")
    first.notes_slide.notes_text_frame.text = "Mention the oil."
    second = slides.slides.add_slide(slides.slide_layouts[5])
    second.shapes.title.text = "Boats"
    second.element.set("show", "0")
    table = second.shapes.add_table(2, 2, 0, 0, 900, 900).table
    for cell, text in zip(table.iter_cells(), ["Boat", "Tons", "Tern", "12"], strict=True):
        cell.text = text
    buffer = io.BytesIO()
    slides.save(buffer)
    return buffer.getvalue()


def test_slides_give_their_text_notes_and_tables_with_their_place(load):
    document = load(deck(), "a.pptx")
    assert (document.title, titles(document)) == ("The Lamp", ["The Lamp", "Boats"])
    places = {block.text: block.place for block in blocks_of(document)}
    assert places["It burns 10^6 hours"] == "slide 1"
    assert places["Mention the oil."] == "slide 1, notes"
    assert places["Boat: Tern; Tons: 12"] == "slide 2 (hidden)"


def open_document(kind, body, styles=""):
    prefixes = ("office", "text", "table", "style", "presentation")
    namespaces = {prefix: prefix for prefix in prefixes} | {"draw": "drawing"}
    declared = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in namespaces.items()
    )
    content = (
        f"<office:document-content {declared}>"
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "content.xml": content})


ODT_STYLES = """
<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="out"><style:text-properties style:text-line-through-style="solid"/>
</style:style>
<text:list-style style:name="steps">
<text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")"/>
</text:list-style>"""
ODT = """
<text:h text:outline-level="1">Oil</text:h>
<text:p>Some <text:span text:style-name="out">9 </text:span>10<text:span
text:style-name="up">6</text:span> drops<text:note><text:note-citation>1</text:note-citation>
<text:note-body><text:p>Or so.</text:p></text:note-body></text:note>.<office:annotation>
<text:p>Check this.</text:p></office:annotation></text:p>
<text:h text:outline-level="1">Sea</text:h><text:h text:outline-level="2">Boats</text:h>
<text:list text:style-name="steps"><text:list-item><text:p>Row.</text:p></text:list-item>
<text:list-item><text:p>Rest.</text:p></text:list-item></text:list>
<table:table><table:table-header-rows><table:table-row>
<table:table-cell><text:p>Boat</text:p></table:table-cell>
<table:table-cell><text:p>Tons</text:p></table:table-cell></table:table-row>
</table:table-header-rows><table:table-row>
<table:table-cell><text:p>Tern</text:p></table:table-cell>
<table:table-cell><text:p>12</text:p></table:table-cell></table:table-row></table:table>"""
RTF = r"""{\rtf1\ansi{\fonttbl{\f0 Times;}}{\stylesheet{\s1 heading 1;}{\s2 heading 2;}}
\pard\s1 Oil\par
\pard Some {\strike 9 }10{\super 6} drops{\footnote Or so.}.{\v Check this.}\par
\pard\s1 Sea\par\pard\s2 Boats\par
\pard{\listtext a)\tab}Row.\par{\listtext b)\tab}Rest.\par
\trowd\trhdr\cellx1\cellx2\pard\intbl Boat\cell Tons\cell\row
\trowd\cellx1\cellx2\pard\intbl Tern\cell 12\cell\row}"""


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.odt", open_document("text", ODT, ODT_STYLES)), ("a.rtf", RTF), ("a.doc", RTF)],
    ids=["odt", "rtf", "rtf named doc"],
)
def test_a_word_processors_document_reads_as_it_prints(load, name, content):
    document = load(content, name)
    assert titles(document) == ["Oil", "Sea"]
    assert texts(document) == [
        *("Some 10^6 drops[^1].", "[^1]: Or so.", "Boats", "a) Row.", "b) Rest."),
        *("Boat | Tons", "Boat: Tern; Tons: 12"),
    ]
    assert section_of(document, "b) Rest.") == ("Sea", "Boats")


def test_an_opendocument_slide_is_a_chapter(load):
    def frame(role, text):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame presentation:class="{role}">{box}</draw:frame>'

    pages = "".join(
        f"<draw:page>{frame('title', title)}{frame('outline', text)}</draw:page>"
        for title, text in [("Oil", "It ran low."), ("Sea", "It rose.")]
    )
    last = blocks_of(load(open_document("presentation", pages), "a.odp"))[-1]
    assert (last.text, last.section, last.place) == ("It rose.", ("Sea",), "slide 2")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\ansicpg1251 \'ec\'e0\'ff\'ea", "маяк"),
        (r"\ansi Café {\b f\'eate}", "Café fête"),
        (r"Caf\u233?, \uc0\u-10179\u-8704", "Café, 😀"),
        (r"{\fonttbl{\f1\fcharset128 Mincho;}}\f1\'93\'94", "灯"),
        (r"Oil{\pict 89504e47}{\*\unknown no} \{and\} tar", "Oil {and} tar"),
        (
            r'{\field{\*\fldinst HYPERLINK "https://example.org/a"}{\fldrslt Book}}',
            "Book (https://example.org/a)",
        ),
    ],
)
def test_rtf_gives_its_letters_in_any_script(load, source, expected):
    assert texts(load(rf"{{\rtf1 {source}}}", "a.rtf")) == [expected]


def test_rtf_that_is_cut_short_is_refused(load):
    with pytest.raises(UnreadableFileError, match="damaged"):
        load(RTF[:-40], "a.rtf")


def compound_file(streams):
    """Each stream takes eight sectors of 512 bytes, after the chain of sectors and the names."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, sibling, child, start, size):
        spelled = f"{name}\0".encode("utf-16-le")
        fields = (spelled, len(spelled), kind, 1, free, sibling, child, start, size)
        return pack("<64sHBB3I36xIQ", *fields)

    chain, names = [0xFFFFFFFD, end], entry("Root Entry", 5, free, 1, end, 0)
    for number, name in enumerate(streams, 1):
        names += entry(
            name, 2, number + 1 if number < len(streams) else free, free, len(chain), 4096
        )
        chain += [*range(len(chain) + 1, len(chain) + 8), end]
    sizes = (0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0)
    header = pack("<8s16x5H6x10I", bytes.fromhex("d0cf11e0a1b11ae1"), *sizes)
    tables = [part.ljust(512, b"\xff") for part in (header, pack(f"<{len(chain)}I", *chain))]
    padded = (bytes(stream).ljust(4096, b"\0") for stream in streams.values())
    return b"".join([*tables, names.ljust(512, b"\0"), *padded])


def word_97(text):
    pieces = pack("<BI2IHIH", 2, 16, 0, len(text), 0, 2048, 0)
    main = bytearray(2048)
    pack_into("<HH6xH", main, 0, 0xA5EC, 0xC1, 0x0204)
    for offset, value in {32: 14, 62: 22, 76: len(text), 152: 93, 422: len(pieces)}.items():
        pack_into("<H", main, offset, value)
    return compound_file({"1Table": pieces, "WordDocument": main + text.encode("utf-16-le")})


def test_a_word_97_document_is_read(load):
    document = load(word_97("The café opens at 9.\rМаяк горит.\r"), "a.doc")
    assert texts(document) == ["The café opens at 9.", "Маяк горит."]
