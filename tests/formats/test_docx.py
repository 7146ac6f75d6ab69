import pytest

from tests.formats.samples import (
    chapters,
    docx,
    section_of,
    texts,
    word_paragraph,
    word_part,
    zipped,
)


def test_styles_give_the_title_and_chapters_in_any_language(load):
    styles = (
        '<w:style w:styleId="Titre"><w:name w:val="Title"/></w:style>'
        '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Mien"><w:basedOn w:val="Titre1"/></w:style>'
    )
    rows = [
        ("Le phare", "Titre"),
        ("Mai", "Titre1"),
        ("Brume.", ""),
        ("Juin", "Mien"),
        ("Pluie.", ""),
    ]
    document = load(docx("".join(word_paragraph(*row) for row in rows), styles=styles), "a.docx")
    assert document.title == "Le phare"
    assert chapters(document) == [("Mai", ["Brume."]), ("Juin", ["Pluie."])]


def test_tables_and_text_boxes_are_read_once(load):
    box = f"<w:txbxContent>{word_paragraph('Boxed.')}</w:txbxContent>"
    body = (
        f"<w:p><w:r><w:t>The la</w:t><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback>"
        "<w:t>mp</w:t><w:tab/><w:t>burns.</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc>{word_paragraph('Orr')}</w:tc><w:tc>{word_paragraph('Leith')}</w:tc>"
        "</w:tr></w:tbl>"
    )
    document = load(docx(body), "a.docx")
    assert texts(document) == ["The lamp burns.", "Boxed.", "Orr | Leith"]


def test_tracked_changes_are_read_as_accepted(load):
    body = (
        "<w:p><w:del><w:r><w:delText>Fog.</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>Rain.</w:t></w:r></w:ins></w:p>"
    )
    assert texts(load(docx(body), "a.docx")) == ["Rain."]


def test_an_entity_cannot_pull_in_another_file(load, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    prologue = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    data = zipped({"word/document.xml": prologue + word_part(word_paragraph("Fog.&e;"))})
    assert texts(load(data, "a.docx")) == ["Fog."]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def clause(text, depth):
    numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>'
    return f"<w:p><w:pPr>{numbered}</w:pPr>{run(text)}</w:p>"


def test_clauses_show_the_numbers_that_word_prints(load):
    forms = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (form, pattern) in enumerate(forms)
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="7">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
    )
    clauses = [("Rent", 0), ("It is due.", 1), ("Notice", 0), ("It is given.", 1), ("by post.", 2)]
    document = load(docx("".join(clause(*c) for c in clauses), numbering=numbering), "a.docx")
    assert texts(document) == [
        *("1. Rent", "1.1 It is due.", "2. Notice", "2.1 It is given.", "(a) by post.")
    ]
    assert section_of(document, "(a)") == ("2. Notice",)


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ('<w:vertAlign w:val="superscript"/>', "Some 10^6 fish."),
        ("<w:strike/>", "Some 10 fish."),
        ("<w:vanish/>", "Some 10 fish."),
        ('<w:strike w:val="0"/>', "Some 106 fish."),
    ],
)
def test_raised_struck_and_hidden_runs_read_as_they_print(load, properties, expected):
    body = f"<w:p>{run('Some 10')}{run('6', properties)}{run(' fish.')}</w:p>"
    assert texts(load(docx(body), "a.docx")) == [expected]


def test_a_footnote_follows_the_paragraph_that_calls_it(load):
    call = '<w:r><w:footnoteReference w:id="5"/></w:r>'
    body = f"<w:p>{run('Pay 30')}{call}</w:p>{word_paragraph('Then row.')}"
    note = f'<w:footnote w:id="5">{word_paragraph("In crowns.")}</w:footnote>'
    document = load(docx(body, footnotes=note), "a.docx")
    assert texts(document) == ["Pay 30[^1]", "[^1]: In crowns.", "Then row."]


def test_a_row_has_its_headers_and_the_cell_merged_into_it(load):
    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{word_paragraph(text)}</w:tc>"

    rows = [
        cell("Port") + cell("Crew") + cell("Tons"),
        cell("Wick", '<w:vMerge w:val="restart"/>') + cell("4") + cell("12"),
        cell("", "<w:vMerge/>") + cell("") + cell("7"),
    ]
    table = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    assert texts(load(docx(f"<w:tbl>{table}</w:tbl>"), "a.docx"))[-1] == "Port: Wick; Tons: 7"
