"""Seeded random input. A refusal hides its cause, so the tests look behind it for bugs."""

import random
import re
from collections import Counter

import pytest

from library.document import Document
from library.errors import UnreadableFileError
from tests.formats.samples import (
    PROSE,
    blocks_of,
    docx,
    epub,
    pdf,
    printed,
    texts,
    titles,
    word_paragraph,
)

SEEDS = range(300)
WORDS = [
    *("Chapter", "CHAPITRE", "Part", "Book", "Prologue", "Epilogue", "Contents", "THE LAMP", "Oil"),
    *("I", "II", "III", "1", "2", "3", "²", "İ", "one", "第一章", "灯", "sous-", "marin", PROSE),
    *(
        "Chapter 1",
        "Chapter 2",
        ".",
        "--",
        "-----",
        "===",
        "_",
        "*",
        "\u00a0",
        "\u00ad",
        "\f",
        "\t",
    ),
    *["\n", "\n\n", "\n\n\n\n", "\n  "] * 5,
]
MARKDOWN = ["\n# ", "\n## ", "\n- ", "\n> ", "\n```\n", "|", "\n|-|\n", "[", "](", "<div>", "<br>"]
HTML = [f"<{end}{tag}>" for tag in ("h1", "h2", "p", "pre", "td", "br", "rt") for end in ("", "/")]


def soup(seed: int, extra: list[str]) -> str:
    rng = random.Random(seed)
    pieces = rng.choices(WORDS + extra * 2, k=rng.choice([3, 10, 40, 150]))
    return "".join(piece + rng.choice(["", " "]) for piece in pieces) + "\n\nThe end came."


def assert_well_formed(document: Document) -> None:
    assert document.title
    assert document.chapters
    assert all(chapter.blocks for chapter in document.chapters)
    for block in blocks_of(document):
        assert block.text.strip()
        unwanted = r" $|[\n\r\0]" if block.kind == "code" else r"^ | $|  |[\t\n\r\f\0]"
        assert not re.search(unwanted, block.text)


def letters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, text))


def test_plain_text_loses_no_letter(load):
    for seed in SEEDS:
        source = soup(seed, [])
        document = load(source)
        assert_well_formed(document)
        assert letters("".join(titles(document) + texts(document))) == letters(source), seed


@pytest.mark.parametrize(("name", "extra"), [("a.md", MARKDOWN), ("a.html", HTML)])
def test_any_markup_is_read(load, name, extra):
    for seed in SEEDS:
        assert_well_formed(load("Fog.\n\n" + soup(seed, extra), name))


def test_any_layout_of_a_pdf_is_read(load):
    for seed in SEEDS[:100]:
        rng = random.Random(seed)
        lines = soup(seed, []).encode("cp1252", "ignore").decode("cp1252").split("\n")
        pages = [
            printed(*lines[i : i + 9], size=rng.choice([7, 10, 10, 18]))
            for i in range(0, len(lines), 9)
        ]
        marks = [(rng.choice(WORDS[:12]), rng.randint(1, len(pages))) for _ in range(seed % 4)]
        assert_well_formed(load(pdf(*pages, bookmarks=marks), "a.pdf"))


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        ("a.txt", f"Chapter 1\n\nÉté. {PROSE}".encode("utf-16")),
        ("a.txt", f"Глава 1\n\nМаяк. {PROSE}".encode("cp1251")),
        ("a.epub", epub({"a": "<h1>Oil</h1><p>Low.</p>"})),
        ("a.docx", docx(word_paragraph(PROSE))),
        ("a.pdf", pdf(printed("Oil", PROSE), printed("Sea"), bookmarks=[("Oil", 1), ("Sea", 2)])),
    ],
    ids=["utf-16", "cp1251", "epub", "docx", "pdf"],
)
def test_damaged_bytes_are_read_or_refused(load, name, whole):
    for seed in SEEDS[:100]:
        rng = random.Random(seed)
        data = bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(data))
            data[start : start + rng.randint(0, 3)] = rng.randbytes(rng.randint(0, 3))
        try:
            document = load(bytes(data), name)
        except UnreadableFileError as refusal:
            assert not isinstance(refusal.__cause__, TypeError | AttributeError | IndexError), seed
        else:
            assert_well_formed(document)
