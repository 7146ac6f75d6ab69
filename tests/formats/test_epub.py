import pytest

from library.errors import UnreadableFileError
from tests.formats.samples import chapters, epub, epub_members, texts, titles, zipped


def entry(link: str, label: str, children: str = "") -> str:
    return f'<li><a href="{link}">{label}</a><ol>{children}</ol></li>'


def test_the_contents_give_the_chapters_in_spine_order(load):
    pages = {
        "z.xhtml": "<h1>Oil</h1><p>Low.</p>",
        "more.xhtml": "<p>Lower.</p>",
        "a b.xhtml": "<p>High.</p>",
    }
    document = load(epub(pages, entry("z.xhtml", "Oil") + entry("a%20b.xhtml", "Sea")), "a.epub")
    assert document.title == "The Lamp"
    assert chapters(document) == [("Oil", ["Low.", "Lower."]), ("Sea", ["High."])]


def test_an_older_table_of_contents_may_point_inside_a_file(load):
    pages = {"all.html": '<p>Front.</p><p id="a">OIL</p><p>Low.</p><a id="b"/><p>High.</p>'}
    ncx = "".join(
        f"<navPoint><navLabel><text>{label}</text></navLabel>"
        f'<content src="all.html#{to}"/></navPoint>'
        for label, to in [("Oil", "a"), ("Sea", "b")]
    )
    document = load(epub(pages, ncx=ncx), "a.epub")
    assert chapters(document) == [("Oil", ["Low."]), ("Sea", ["High."])]
    assert texts(document)[0] == "Front."


def test_parts_and_pages_around_the_text_are_not_chapters(load):
    pages = {name: f"<p>Text {name}.</p>" for name in "tabc"}
    nav = entry("t", "Title Page") + entry("a", "Part I", entry("a", "Oil") + entry("b", "Sea"))
    nav += entry("c", "Part II", entry("c", "Fog"))
    document = load(epub(pages, nav), "a.epub")
    assert titles(document) == ["Oil", "Sea", "Fog"]
    assert texts(document) == ["Text t.", "Text a.", "Text b.", "Text c."]


def test_with_damaged_contents_the_headings_give_the_chapters(load):
    pages = {"a": "<h2>Oil</h2><p>Low.</p>", "b": "<h2>Sea</h2><p>High.</p>"}
    assert titles(load(epub(pages, nav="<li"), "a.epub")) == ["Oil", "Sea"]


def test_drm_is_refused_but_an_obfuscated_font_is_not(load):
    def encrypting(name: str) -> bytes:
        notice = f'<encryption><CipherReference URI="{name}"/></encryption>'
        return zipped(epub_members({"a": "<p>Fog.</p>"}) | {"META-INF/encryption.xml": notice})

    assert texts(load(encrypting("book/font.otf"), "a.epub")) == ["Fog."]
    with pytest.raises(UnreadableFileError, match="DRM"):
        load(encrypting("book/a"), "a.epub")


def test_a_book_with_a_missing_page_is_not_counted_as_read(load):
    members = epub_members({"a": "<p>Fog.</p>", "b": "<p>Rain.</p>"})
    del members["book/b"]
    with pytest.raises(UnreadableFileError, match="damaged"):
        load(zipped(members), "a.epub")
