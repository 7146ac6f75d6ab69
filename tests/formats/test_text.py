import textwrap

import pytest

from tests.formats.samples import PROSE, texts


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "The boat was led by Captain\nOrr, who  never\tslept.",
            ["The boat was led by Captain Orr, who never slept."],
        ),
        (
            "The lamp was lit.\nNight fell.\nA boat came.",
            ["The lamp was lit.", "Night fell.", "A boat came."],
        ),
        ("Il vit le sous-\nmarin.", ["Il vit le sous-marin."]),
        ("Il se tut--\net partit.", ["Il se tut-- et partit."]),
        (
            "A light-\nhouse stood.\n\nThe lighthouse fell.",
            ["A lighthouse stood.", "The lighthouse fell."],
        ),
        ("An inter\u00ad\nnational crew.", ["An inter\u00adnational crew."]),
        ("守塔人点亮了海\n边的灯。", ["守塔人点亮了海边的灯。"]),
        ("등대지기는 밤이 되면\n불을 켰다.", ["등대지기는 밤이 되면 불을 켰다."]),
        ("name,port\nOrr,Leith\nKay,Hull", ["name,port", "Orr,Leith", "Kay,Hull"]),
        ("port = 80\nhost = leith\nmode = dark", ["port = 80", "host = leith", "mode = dark"]),
        ("Bring these:\n- oil\n- wicks", ["Bring these:", "- oil", "- wicks"]),
    ],
)
def test_wrapped_lines_are_rejoined_and_others_are_not(load, source, expected):
    assert texts(load(source)) == expected


def test_the_texts_own_spelling_is_kept(load):
    text = "La ﬁn\u00a0: _e\u0301te\u0301_ sans ra\u200bdeau."
    assert texts(load(text)) == [text]


@pytest.mark.parametrize("indent", ["", "   "])
def test_wrapped_paragraphs_need_no_blank_lines(load, indent):
    paragraph = f"{PROSE} {PROSE} He slept."
    wrapped = textwrap.fill(paragraph, 60, initial_indent=indent)
    assert texts(load("\n".join([wrapped] * 3))) == [paragraph] * 3


def test_gutenbergs_header_and_licence_are_left_out(load):
    document = load(
        "A notice.\n\nTitle: Le phare Ã©teint\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK LE\nPHARE ***\n\nLa nuit tomba.\n\n"
        "End of Project Gutenberg's Le phare\n\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK LE PHARE ***\n\nA licence."
    )
    assert document.title == "Le phare éteint"
    assert [(b.text, b.line) for b in document.chapters[0].blocks] == [("La nuit tomba.", 8)]


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("The Keeper", "The Keeper"),
        ("The Keeper\n==========", "The Keeper"),
        ("Title: The Keeper", "The Keeper"),
        ("It was night.", "sample"),
        ("Dear Ann,", "sample"),
        ("Chapter 1", "sample"),
    ],
)
def test_the_title_is_a_first_line_that_plainly_is_one(load, opening, title):
    assert load(f"{opening}\n\n{PROSE}").title == title


@pytest.mark.parametrize("name", ["NOTES.TXT", "notes.log", "notes"])
def test_any_other_plain_file_is_text(load, name):
    assert texts(load(PROSE, name)) == [PROSE]


def test_colour_codes_of_saved_terminal_output_are_dropped(load):
    assert texts(load("The \x1b[1;32mlamp\x1b[0m is lit.")) == ["The lamp is lit."]
