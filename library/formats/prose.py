"""What word processors' formats have in common: styled paragraphs, notes and margins."""

import re
from collections import Counter
from collections.abc import Iterable

from library.chapters import Paragraph
from library.chapters.paragraph import NO_SECTION, ends_sentence
from library.formats import inline
from library.formats.lines import one_line
from library.formats.numerals import numeral

TITLE_LEVEL = 1  # headings rank below it
_CODE_STYLE = re.compile(r"\b(code|verbatim|preformatted|listing)\b", re.I)
_CONTENTS_STYLE = re.compile(r"(toc|contents) \d", re.I)
_MAX_CLAUSE_TITLE_CHARS = 60
PAGE_FIELD = re.compile(r"\s*(NUM|SECTION)?PAGES?\b")  # its stored value is of one page only
_PAGE_WORDS = re.compile(r"\W*((page|seite|p[aá]gina|p)\b\W*(\w{1,3}\W*)?)?", re.I)
# Signs that change a meaning, by their codes in the fonts that have no letters.
_SYMBOLS = {
    "Symbol": dict(
        zip(
            b"abdglmpsDW-+=<>\xa3\xb0\xb1\xb3\xb4\xb8\xb9\xbb\xae ",
            "αβδγλμπσΔΩ−+=<>≤°±≥×÷≠≈→ ",
            strict=True,
        )
    ),
    "Wingdings": dict(zip(b"\xfb\xfc\xfd\xfe\xa8o\xe0", "✗✓☒☑☐☐→", strict=True)),
}
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"?([^"\s]+)')


def named_level(style: str) -> int:
    """The names of built-in styles are stored in English, whatever the program's language."""
    if heading := re.fullmatch(r"heading ?([1-9])", style, re.I):
        return TITLE_LEVEL + int(heading[1])
    return TITLE_LEVEL if style.lower() == "title" else 0


def styled(
    text: str, *, style: str = "", level: int = 0, marker: str | None = None, is_bold: bool = False
) -> list[Paragraph]:
    """`text` may hold line breaks and `inline`'s marks. A bullet's `marker` is empty."""
    text = inline.settled(text)
    if style and not level and _CODE_STYLE.search(style):
        return inline.code_paragraphs(text)
    lines = [line for part in text.split("\n") if (line := one_line(part))]
    if not lines:
        return []
    if marker:
        lines[0] = f"{marker} {lines[0]}"
    text = " ".join(lines)
    # Contracts set whole clauses in heading styles, for the sake of their numbers.
    if (
        marker
        and len(text) > _MAX_CLAUSE_TITLE_CHARS
        and (ends_sentence(text) or text[-1] in ",;:")
    ):
        level = 0
    is_item = not level and (marker is not None or bool(_CONTENTS_STYLE.match(style)))
    paragraph = Paragraph(
        text,
        first_break=len(lines[0]) if len(lines) > 1 else 0,
        indented=is_item and not is_bold,
        level=level,
        kind="item" if is_item else "text",
        is_bold=is_bold,
    )
    return [paragraph]


def printed_title(paragraphs: list[Paragraph]) -> str:
    """It comes before a file's properties, which often keep a template's title."""
    return next((p.text for p in paragraphs if p.level == TITLE_LEVEL), "")


def field_address(instruction: str) -> str:
    link = _LINK_FIELD.match(instruction)
    return link[1] if link else ""


def in_margin(paragraphs: Iterable[Paragraph], margin: str) -> list[Paragraph]:
    """Each text of the pages' header or footer once, less the page's number."""
    texts = dict.fromkeys(p.text for p in paragraphs)
    return [
        Paragraph(text, indented=True, section=NO_SECTION, place=f"page {margin}", kind="item")
        for text in texts
        if not _PAGE_WORDS.fullmatch(text)
    ]


def symbol(font: str, hex_code: str) -> str:
    code = int(hex_code, 16) if re.fullmatch(r"[0-9a-fA-F]{1,4}", hex_code) else 0
    return _SYMBOLS.get(font, {}).get(code % 256, "")


class Notes:
    """A note follows the paragraph that calls it, where a reader of that passage will see it."""

    def __init__(self) -> None:
        self._counts: Counter[bool] = Counter()
        self._waiting: list[Paragraph] = []

    def call(self, note: list[Paragraph], *, is_endnote: bool = False) -> str:
        self._counts[is_endnote] += 1
        mark = inline.note_mark(numeral(self._counts[is_endnote], "i" if is_endnote else "1"))
        if text := " ".join(paragraph.text for paragraph in note):
            self._waiting.append(Paragraph(f"{mark}: {text}", indented=True, kind="item"))
        return mark

    def take(self) -> list[Paragraph]:
        notes, self._waiting = self._waiting, []
        return notes
