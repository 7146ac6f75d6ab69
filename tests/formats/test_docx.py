from tests.formats.samples import chapters, docx, texts, word_paragraph, word_part, zipped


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
