import pytest

from tests.formats.samples import PROSE, blocks_of, pdf, placed, printed, texts, titles


def grid(*rows, top=700, lefts=(72, 200, 300)):
    return placed(
        *(
            (left, top - 16 * number, cell)
            for number, row in enumerate(rows)
            for left, cell in zip(lefts, row, strict=True)
            if cell
        )
    )


HEADER = ("Boat", "Crew", "Tons")


def test_a_row_has_its_headers_with_an_empty_cell_and_on_the_next_page(load):
    first = grid(HEADER, ("Tern", "4", "12"), ("Gull", "", "30"), ("Auk", "2", "9"))
    second = grid(("Skua", "7", "41"), ("Swan", "3", "18"))
    rows = blocks_of(load(pdf(first, second), "a.pdf"))
    assert rows[2].text == "Boat: Gull; Tons: 30"
    assert (rows[-1].text, rows[-1].page) == ("Boat: Swan; Crew: 3; Tons: 18", 2)


def test_a_caption_heads_its_rows_and_a_sentence_parts_two_tables(load):
    page = printed("Table 1. Boats", top=720) + grid(HEADER, ("Tern", "4", "12"), ("Auk", "2", "9"))
    page += printed("Fees differ.", top=646)
    page += grid(("Berth", "Metres", "Fee"), ("North", "8", "64"), top=624, lefts=(72, 260, 400))
    blocks = blocks_of(load(pdf(page), "a.pdf"))
    assert next(b for b in blocks if "Auk" in b.text).section[-1] == "Table 1. Boats"
    assert blocks[-1].text == "Berth: North; Metres: 8; Fee: 64"


def test_a_label_beside_three_rows_is_given_to_each(load):
    page = grid(HEADER)
    for top, name in ((684, "Tern"), (636, "Gull")):
        page += placed((72, top - 16, name)) + grid(
            *[("", str(n), "9") for n in (1, 2, 3)], top=top
        )
    assert texts(load(pdf(page), "a.pdf"))[1:] == [
        f"Boat: {name}; Crew: {crew}; Tons: 9" for name in ("Tern", "Gull") for crew in (1, 2, 3)
    ]


def test_a_border_parts_cells_that_nearly_touch(load):
    rows = grid(HEADER, ("Tern", "4", "12"), ("Auk", "2", "9"), lefts=(72, 98, 200))
    found = texts(load(pdf(rows + "95 660 m 95 712 l S\n"), "a.pdf"))
    assert found[1] == "Boat: Tern; Crew: 4; Tons: 12"


def test_columns_drawn_across_the_page_are_read_one_after_the_other(load):
    left = ["The keeper climbed the stairs and", "trimmed the lamp as he did on all"]
    left += ["the nights of the year and then he", "went to bed."]
    right = ["Seals came ashore below the cliff", "in autumn and their pups were all"]
    right += ["born within a week or two of the", "first storm."]
    page = grid(*zip(left, right, strict=True), lefts=(72, 320))
    assert texts(load(pdf(page), "a.pdf")) == [" ".join(left), " ".join(right)]


@pytest.mark.parametrize(
    ("before", "expected"), [("It holds 10", "10^6 or"), ("It was built in 1974", "1974[^6] or")]
)
def test_a_raised_digit_does_not_join_the_number(load, before, expected):
    page = f"BT /F 10 Tf 72 700 Td ({before}) Tj /F 7 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( or so.) Tj ET"
    assert expected in texts(load(pdf(page), "a.pdf"))[0]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("115 703 m 126 703 l S", "Notice is 21 days."),
        ("115 699 m 126 699 l S", "Notice is 60 21 days."),
        ("20 703 m 500 703 l S", "Notice is 60 21 days."),
    ],
    ids=["struck", "underlined", "on a chart's grid"],
)
def test_only_struck_words_are_left_out(load, rule, expected):
    page = placed((72, 700, "Notice is"), (115, 700, "60"), (129, 700, "21 days.")) + rule
    assert texts(load(pdf(page), "a.pdf")) == [expected]


def test_what_was_typed_into_a_form_follows_its_label(load):
    field = "/Annots[<</Subtype/Widget/FT/Tx/T(f1)/V(Tern)/Rect[120 696 300 712]>>]/Contents"
    data = pdf(printed("Vessel:")).replace(b"/Contents", field.encode())
    assert texts(load(data, "a.pdf")) == ["Vessel: Tern"]


def test_a_bookmark_finds_its_heading_behind_the_sections_number(load):
    pages = (
        printed("1 Oil", "", PROSE),
        printed("2 Sea", "", PROSE.replace("lamp", "wick"), "", "2.1 Tides", "", "They turn."),
    )
    document = load(pdf(*pages, bookmarks=[("Oil", 1), ("Sea", 2), ("Tides", 2)]), "a.pdf")
    assert titles(document) == ["1 Oil", "2 Sea", "2.1 Tides"]


def test_a_charts_points_are_left_out_and_its_axis_is_one_paragraph(load):
    axis = printed("30", "", "20", "", "10", top=600)
    points = placed(*((100 + 7 * n, 500 - 13 * n, "•") for n in range(20)))
    assert texts(load(pdf(printed(PROSE) + axis + points), "a.pdf")) == [PROSE, "30 20 10"]


def test_a_total_at_the_foot_of_a_page_is_no_page_number(load):
    assert texts(load(pdf(printed(PROSE) + printed("1250", top=90)), "a.pdf")) == [PROSE, "1250"]
    assert texts(load(pdf(printed(PROSE) + printed("1", top=90)), "a.pdf")) == [PROSE]
