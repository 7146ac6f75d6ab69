import textwrap

import pytest

from tests.formats.samples import PROSE, chapters, texts, titles

BODY = "\n\n".join([textwrap.fill(f"{PROSE} " * 5, 70)] * 6)


def book(*headings: str, body: str = BODY) -> str:
    return "".join(f"{heading}\n\n{body}\n\n" for heading in headings)


@pytest.mark.parametrize(
    "headings",
    [
        ["Chapter 1", "Chapter 2", "Chapter 3"],
        ["CHAPTER ONE", "CHAPTER TWENTY-TWO", "Chapter the Last"],
        ["Chapter 1: The Lamp", "Chapter 2: Who Lit It?"],
        ["Chapter 1 the lamp", "Chapter 2 the boat"],
        ["CHAPITRE PREMIER", "CHAPITRE DIX-SEPTIÈME"],
        ["Erstes Kapitel", "Einundzwanzigstes Kapitel"],
        ["1. Kapitel", "2. Kapitel"],
        ["Capítulo primero. Del faro", "Capítulo II. Del barco"],
        ["Глава первая", "Глава вторая"],
        ["ΚΕΦΑΛΑΙΟ Α'", "ΚΕΦΑΛΑΙΟ Β'"],
        ["第一章 灯塔", "第二章 小船"],
        ["제1장 등대", "제2장 배"],
        ["الفصل الأول", "الفصل الثاني"],
        ["अध्याय १", "अध्याय २"],
        ["Letter 1", "Letter 2", "Chapter 1"],
        ["I", "II", "III", "I", "II"],
        ["1", "2", "3"],
        ["1. The Lamp", "2. The Boat"],
        ["I -- Le phare", "II -- Le canot"],
        ["Day 1", "Day 2", "Day 3"],
        ["BOOK I", "BOOK II"],
        ["THE LAMP", "THE BOAT"],
        ["The Lamp", "The Boat", "A Long Night"],
        ["Prologue", "Chapter 1", "Chapter 2", "Epilogue"],
    ],
)
@pytest.mark.parametrize("body", [BODY, f"{PROSE} " * 4], ids=["wrapped", "one line"])
def test_headings_begin_chapters(load, headings, body):
    assert titles(load(book(*headings, body=body))) == headings


@pytest.mark.parametrize("below", ["\n", "\n\n"])
@pytest.mark.parametrize("above", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "headings", [("Chapter 1", "Chapter 2"), ("I", "II"), ("Chapter 1: Oil", "Chapter 2: Sea")]
)
def test_chapters_of_one_sentence_keep_it(load, headings, above, below):
    first, second = headings
    document = load(f"{first}{below}The lamp was lit.{above}{second}{below}A boat came.\n")
    assert chapters(document) == [(first, ["The lamp was lit."]), (second, ["A boat came."])]


def test_a_work_without_headings_is_one_chapter(load):
    document = load("It was night.\n\nA boat came.")
    assert (document.front, chapters(document)) == ((), [("", ["It was night.", "A boat came."])])


@pytest.mark.parametrize("between", ["\n", "\n\n", "\n-----\n"])
def test_a_title_below_the_number_joins_it(load, between):
    document = load(book(f"I{between}THE LAMP", f"II{between}_The Boat_"))
    assert titles(document) == ["I THE LAMP", "II The Boat"]
    assert len(texts(document)) == 12


def test_a_short_opening_is_not_a_title(load):
    document = load(book("I\n\nIt rained.", "II\n\n“Who is there?”", "III\n\nDawn came."))
    assert titles(document) == ["I", "II", "III"]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "headings", [["Chapter 1", "Chapter 2"], ["I. Oil", "II. Sea", "III. Fog"]]
)
@pytest.mark.parametrize("preface", ["", f"{PROSE} " * 9])
def test_a_list_of_contents_is_front_matter(load, headings, between, preface):
    document = load(f"Contents\n\n{between.join(headings)}\n\n{preface}\n\n{book(*headings)}")
    assert titles(document) == headings
    assert headings[-1] in " ".join(block.text for block in document.front)


def test_a_list_of_contents_at_the_end_is_not_chapters(load):
    headings = ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert (
        titles(load(book(*headings) + "\n\n".join(headings) + "\n\nPrinted in Leith.")) == headings
    )


def test_a_play_is_divided_into_scenes_and_keeps_its_acts(load):
    speech = "ANN.\nThe lamp is out again, and the\nboat is late.\n\nORR.\nThen light it."
    document = load(
        book(
            "ACT I\nSCENE I. A quay.",
            "SCENE II. A boat.",
            "ACT II\n\nSCENE I. A tower.",
            body=speech,
        )
    )
    assert titles(document) == ["SCENE I. A quay.", "SCENE II. A boat.", "SCENE I. A tower."]
    assert {"ACT I", "ACT II"} <= set(texts(document))


def test_numbered_stanzas_inside_a_chapter_are_not_chapters(load):
    song = book("  I", "  II", "  III", body="  Row, brothers, row.")
    assert len(load(book("I", "II") + song + book("III", "IV") + song).chapters) == 4


@pytest.mark.parametrize(
    "lines",
    [
        ["Chapter 3 tells of the storm.", "Chapter 4, in turn, does not."],
        ["1. Trim the wick.", "2. Fill the lamp."],
        ["Figure 1", "Figure 2"],
        ["I went up.", "I came down."],
        ["ORR", "ANN", "ORR", "ANN", "ORR", "ANN"],
    ],
)
def test_lines_that_only_resemble_headings_stay_text(load, lines):
    document = load(book(*lines, body=PROSE))
    assert titles(document) == [""]
    assert texts(document)[::2] == lines


def test_an_unnumbered_story_among_numbered_ones_is_a_chapter(load):
    story = f"\n\n\nTHE LONG NIGHT\n\n{BODY}\n\n{BODY}\n\n"
    document = load(book("I", "II") + story + book("I", "II"))
    assert titles(document) == ["I", "II", "THE LONG NIGHT", "I", "II"]


def test_underlined_titles_are_chapters(load):
    document = load(book("Oil\n---", "The Sea\n-------", body="It was night."))
    assert chapters(document) == [("Oil", ["It was night."]), ("The Sea", ["It was night."])]


def test_a_book_title_in_the_style_of_its_stories_is_no_chapter(load):
    document = load("SEA TALES\n\nby Ann Orr\n\n" + book("THE LAMP", "THE BOAT"))
    assert (document.title, titles(document)) == ("SEA TALES", ["THE LAMP", "THE BOAT"])


def test_stories_need_not_have_the_same_length(load):
    document = load(book("THE LAMP", body=BODY * 9) + book("THE BOAT", "FOG", body=PROSE))
    assert titles(document) == ["THE LAMP", "THE BOAT", "FOG"]


def test_a_list_of_unnumbered_stories_is_front_matter(load):
    stories = ["THE LAMP", "THE BOAT", "FOG"]
    contents = "\n\n".join(["CONTENTS", *stories, "Printed for the author in Leith."])
    assert titles(load(f"{contents}\n\n{book(*stories)}")) == stories


def test_stories_with_full_stops_and_quotes_in_their_titles_are_chapters(load):
    stories = ["The Lamp.", "“Ahoy!”", "Who Lit It?", "The Boat"]
    assert titles(load(book(*(f"\n\n\n{story}" for story in stories)))) == stories
