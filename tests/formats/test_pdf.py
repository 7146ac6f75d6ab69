from concurrent.futures import ThreadPoolExecutor

import pytest

from library.errors import UnreadableFileError
from library.formats import load_document
from tests.formats.samples import PICTURE, chapters, pdf, printed, texts, titles


def test_paragraphs_are_rejoined_and_know_their_page(load):
    data = pdf(
        printed(
            "The keeper climbed the stairs with Captain",
            "Orr and trimmed the lamp.",
            "",
            "Night fell.",
        ),
        printed("A boat came."),
        title="The Lamp",
    )
    document = load(data, "a.PDF")
    assert document.title == "The Lamp"
    assert [(block.page, block.text) for block in document.chapters[0].blocks] == [
        (1, "The keeper climbed the stairs with Captain Orr and trimmed the lamp."),
        (1, "Night fell."),
        (2, "A boat came."),
    ]


def test_a_hyphen_at_a_lines_end_goes_unless_the_document_spells_the_word_with_it(load):
    page = printed("Le sous-marin du comité inter-", "national suivait un autre sous-", "marin.")
    assert texts(load(pdf(page), "a.pdf")) == [
        "Le sous-marin du comité international suivait un autre sous-marin."
    ]


@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 3", "Sea Tales {}"])
@pytest.mark.parametrize("count", [2, 3])
def test_running_heads_and_page_numbers_do_not_break_a_sentence(load, footer, count):
    lines = ["The keeper climbed the stairs with", "Captain Orr and an inter-", "national crew."][
        -count:
    ]
    pages = [
        printed("THE LAMP", top=750) + printed(line) + printed(footer.format(number), top=50)
        for number, line in enumerate(lines, 1)
    ]
    assert texts(load(pdf(*pages), "a.pdf")) == [" ".join(lines).replace("- ", "")]


def test_a_footnote_does_not_break_a_sentence(load):
    first = printed("The keeper climbed the long stairs and") + printed(
        "1 Of stone.", top=90, size=7
    )
    assert texts(load(pdf(first, printed("trimmed the lamp.")), "a.pdf")) == [
        "The keeper climbed the long stairs and trimmed the lamp.",
        "1 Of stone.",
    ]


def test_bookmarks_give_the_chapters(load):
    pages = printed("Oil", "", "It ran low."), printed("It ran out.", "", "Sea", "", "It rose.")
    document = load(pdf(*pages, bookmarks=[("Oil", 1), ("Sea", 2)]), "a.pdf")
    assert chapters(document) == [("Oil", ["It ran low.", "It ran out."]), ("Sea", ["It rose."])]


@pytest.mark.parametrize("gap", [[], [""]])
def test_without_bookmarks_the_text_gives_the_chapters(load, gap):
    pages = [printed(f"Chapter {n}", *gap, f"Boat {n} came.") for n in (1, 2, 3)]
    assert chapters(load(pdf(*pages), "a.pdf")) == [
        (f"Chapter {n}", [f"Boat {n} came."]) for n in (1, 2, 3)
    ]


def test_large_type_marks_unnumbered_chapters(load):
    pages = [
        printed(name, size=18, top=740) + printed(f"{name} was all that they talked about.")
        for name in ("Oil", "Fog")
    ]
    assert titles(load(pdf(*pages), "a.pdf")) == ["Oil", "Fog"]


def test_a_placeholder_title_is_ignored(load):
    assert load(pdf(printed("Fog."), title="Microsoft Word - a.doc"), "log.pdf").title == "log"


@pytest.mark.parametrize("page", [PICTURE, PICTURE + printed("Scanned by a phone")])
def test_a_scan_is_refused_with_the_remedy(load, page):
    with pytest.raises(UnreadableFileError, match=r"no text layer.*OCR"):
        load(pdf(page, page), "a.pdf")


def test_a_password_is_named_as_the_reason(load):
    key = "ab" * 32
    trailer = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>"
    with pytest.raises(UnreadableFileError, match="password"):
        load(pdf(printed("Fog."), trailer=trailer), "a.pdf")


def test_threads_may_read_at_once(tmp_path):
    path = tmp_path / "a.pdf"
    path.write_bytes(pdf(printed("Fog.")))
    with ThreadPoolExecutor(8) as pool:
        assert [texts(d) for d in pool.map(load_document, [path] * 32)] == [["Fog."]] * 32
