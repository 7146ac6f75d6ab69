"""What a paragraph carries with it, in Markdown, HTML and plain text."""

import pytest

from library.book import Book
from library.document import MAX_HEADING_CHARS, MAX_LABEL_CHARS, MAX_SECTION_DEPTH, MAX_TITLE_CHARS
from library.formats import text
from library.tables import tables_of
from tests.formats.samples import PROSE, blocks_of, docx, section_of, texts, word_paragraph


def test_a_paragraph_knows_the_headings_above_it_and_no_earlier_ones(load):
    source = "# Port\n## Leave\n### Sick\nFive days.\n### Paid\nTwenty.\n## Pay\nMonthly.\n"
    document = load(source, "a.md")
    assert section_of(document, "Twenty.") == ("Port", "Leave", "Paid")
    assert section_of(document, "Monthly.") == ("Port", "Pay")


def test_sections_and_kinds_survive_packing(load):
    document = load("# Port\n## Oil\n- Buy.\n\n| A | B | C |\n|-|-|-|\n| x | | 3 |\n", "a.md")
    assert Book.pack(document).unpack() == document


def test_a_typed_clause_heads_its_parts_until_the_next_clause(load):
    source = f"1. Rent\n\n1.1 {PROSE}\n\n2. Notice\n\n2.1 Either side may give a month's notice.\n"
    assert section_of(load(source), "2.1 Either side")[-1:] == ("2. Notice",)


@pytest.mark.parametrize("indent", ["  ", "   ", "    ", "\t"])
def test_steps_keep_their_numbers_and_their_clause_however_they_are_indented(load, indent):
    source = f"1. Rent.\n{indent}1. Monthly.\n{indent}2. Cash.\n2. Notice.\n{indent}1. Written.\n"
    document = load(source, "a.md")
    assert texts(document) == [
        "1. Rent.",
        "1. Monthly.",
        "2. Cash.",
        "2. Notice.",
        "1. Written.",
    ]
    assert section_of(document, "1. Written.") == ("2. Notice.",)
    assert section_of(document, "2. Notice.") == ()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1. Row.\n1. Rest.\n", ["1. Row.", "2. Rest."]),
        ("7. Row.\n8. Rest.\n", ["7. Row.", "8. Rest."]),
        ("In ~~60~~ 21 days.", ["In 21 days."]),
        ("Some 10<sup>6</sup> fish, 2*3*4 nets.", ["Some 10^6 fish, 2*3*4 nets."]),
        ("See [it](https://example.org/a) or [b](b.md).", ["See it (https://example.org/a) or b."]),
        ("Run ssh <user>@<host> now.", ["Run ssh <user>@<host> now."]),
        ("Oil.[^a]\n\n[^a]: Whale.", ["Oil.[^a]", "[^a]: Whale."]),
        ("Oil. <!-- Not yet. -->", ["Oil."]),
        ("```\n# no heading\nif a:\n    b\n```", ["# no heading", "if a:", "    b"]),
    ],
)
def test_markdown_keeps_its_meaning(load, source, expected):
    assert texts(load(source, "a.md")) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("10<sup>6</sup> m<sup>2</sup> of H<sub>2</sub>O", ["10^6 m² of H2O"]),
        ("2<sup>1</sup>/<sub>2</sub> cups on the 1<sup>st</sup>", ["2 1/2 cups on the 1st"]),
        ('In 1974<sup><a href="#n2">2</a></sup>.', ["In 1974[^2]."]),
        ("<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math> inch", ["3/4 inch"]),
        ("In <del>60</del> <ins>21</ins> days", ["In 21 days"]),
        ('In <span style="text-decoration: line-through">60</span> 21 days', ["In 21 days"]),
        ("<style>.old {display: none}</style><p class=old>No.<p hidden>No.<p>Yes.", ["Yes."]),
        ('<ol type="a" start="3"><li>Row.<li>Rest.</ol>', ["c. Row.", "d. Rest."]),
    ],
)
def test_html_keeps_its_meaning(load, source, expected):
    assert texts(load(source, "a.html")) == expected


HTML_TABLE = (
    "<table><tr><th>Boat<th>Crew<th>Tons<tr><td>Tern<td><td>12<tr><td>Auk<td>4<td>7</table>"
)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.html", HTML_TABLE),
        ("a.md", HTML_TABLE),
        ("a.md", "| Boat | Crew | Tons |\n|---|---|--:|\n| Tern | | 12 |\n| Auk | 4 | 7 |\n"),
        ("a.txt", "| Boat | Crew | Tons |\n|---|---|---|\n| Tern | | 12 |\n| Auk | 4 | 7 |\n"),
        ("a.txt", "Boat  Crew  Tons\n----  ----  ----\nTern          12\nAuk      4     7\n"),
        ("a.txt", "Boat\tCrew\tTons\nTern\t\t12\nAuk\t4\t7\n"),
        (
            "a.rst",
            "====  ====  ====\nBoat  Crew  Tons\n====  ====  ====\n"
            "Tern        12\nAuk   4     7\n====  ====  ====\n",
        ),
    ],
)
def test_a_row_names_its_headers_and_an_empty_cell_keeps_its_place(load, name, source):
    document = load(source, name)
    assert texts(document)[1:] == ["Boat: Tern; Tons: 12", "Boat: Auk; Crew: 4; Tons: 7"]
    (table,) = tables_of(Book.pack(document))
    assert table.headers == ("Boat", "Crew", "Tons")
    assert table.rows == (("Tern", "", "12"), ("Auk", "4", "7"))


def test_merged_cells_speak_for_each_row_and_column_that_they_cover(load):
    source = (
        "<table><caption>Catch</caption><tr><th rowspan=2>Port<th colspan=2>Tons"
        "<tr><th>Cod<th>Ling<tr><td rowspan=2>Wick<td>1<td>2<tr><td>3<td>4</table>"
    )
    last = blocks_of(load(source, "a.html"))[-1]
    assert (last.text, last.section) == ("Port: Wick (Tons); Cod: 3; Ling: 4", ("Catch",))


def test_a_row_knows_both_ranks_of_the_labels_above_it(load):
    rows = ["| | Cost | Value |", "|-|-|-|"]
    for year, boat in (("In 2019", "Tern"), ("In 2018", "Auk")):
        rows += [f"| {year} | | |", "| Owned | | |", f"| {boat} | 9 | 4 |"]
        rows += ["| Hired | | |", f"| {boat} II | 5 | 2 |"]
    document = load("\n".join(rows), "a.md")
    assert section_of(document, "Tern II") == ("In 2019", "Hired")
    assert section_of(document, "Auk;") == ("In 2018", "Owned")


def test_a_log_with_tabs_is_no_table(load):
    document = load("10:01\tlamp lit\n10:02\tlamp out\n10:03\tlamp lit\n", "a.log")
    assert not tables_of(Book.pack(document))


LONG = "Oil " * 2000
DEEP = "".join(f"<ul><li>Level {n}" for n in range(30))
OVERGROWN = {
    "title.html": f"<title>{LONG}</title><p>Fog.",
    "heading.md": f"# {LONG}\n\nFog.\n\n## {LONG}\n\nRain.\n\n## Sea\n\nSalt.",
    "front.md": f"---\ntitle: {LONG}\n---\nFog.",
    "gutenberg.txt": f"Title: {LONG}\n\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\n\nFog.",
    "chapter.txt": f"Chapter 1 {LONG}\n\n{PROSE}\n\nChapter 2 {LONG}\n\n{PROSE}",
    "header.csv": f"{LONG * 25}\nPort,{LONG},Tons\nWick,2,3\nOban,4,5\n",
    "caption.html": f"<table><caption>{LONG}</caption><tr><th>A<th>{LONG}<tr><td>1<td>2</table>",
    "deep.html": "".join(f"<h{n}>Rank {n}</h{n}><p>Fog." for n in range(1, 7)) + DEEP,
    "subject.eml": f"From: a@example.org\nSubject: {LONG}\n\nFog.",
    "section.tex": rf"\title{{{LONG}}}\begin{{document}}\section{{{LONG}}}Fog.\end{{document}}",
    "style.docx": docx(word_paragraph(LONG, "Title") + word_paragraph("Fog.")),
}


@pytest.mark.parametrize("name", OVERGROWN)
def test_what_listings_and_prompts_repeat_is_bounded(load, name):
    document = load(OVERGROWN[name], name)
    assert len(document.title) <= MAX_TITLE_CHARS
    assert all(len(chapter.title) <= MAX_HEADING_CHARS for chapter in document.chapters)
    for block in blocks_of(document):
        assert len(block.section) <= MAX_SECTION_DEPTH
        assert all(len(heading) <= MAX_HEADING_CHARS for heading in block.section)
        labels = [block.place or "", *(block.cells.headers if block.cells else ())]
        assert max(map(len, labels)) <= MAX_LABEL_CHARS
        assert not block.cells or len(block.text) < 3 * MAX_LABEL_CHARS


def test_a_heading_too_long_to_be_one_stays_whole_as_text(load):
    assert f"{LONG}end" in texts(load(f"# Sea\n\nSalt.\n\n## {LONG}end\n\nFog.", "a.md"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_text_read_in_pieces_is_the_text_read_whole(load, monkeypatch, encoding):
    paragraphs = "".join(f"Café n° {n}. {PROSE}\r\n\r\n" for n in range(40))
    source = "".join(f"Chapter {n}\r\n\r\n{paragraphs}" for n in range(1, 9)).encode(encoding)
    whole = load(source)
    monkeypatch.setattr(text, "_PIECE_BYTES", 1501)
    assert Book.pack(load(source)).unpack() == whole
