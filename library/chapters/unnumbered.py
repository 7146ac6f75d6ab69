"""Finds headings that have no number: the titles of stories, a prologue, an epilogue."""

import re
from collections import Counter
from collections.abc import Callable
from statistics import median

from library.chapters.marks import read_mark
from library.chapters.numbered import Numbered
from library.chapters.paragraph import Heading, Paragraph, ends_sentence
from library.chapters.sizes import Sizes
from library.chapters.vocabulary import is_apparatus, is_prologue_or_epilogue, plain

_MAX_TITLE_CHARS = 80
_MIN_STORY_CHARS = 5000
_MIN_SECTION_CHARS = 40
_WIDE_GAP = 3


def looks_like_title(text: str) -> bool:
    if len(text) > _MAX_TITLE_CHARS or not text[:1].isalnum() or text[0].islower():
        return False
    if text.endswith((",", ":", ";", "-", "—", "，", "：")) or not any(map(str.isalpha, text)):
        return False
    return text.isupper() or not ends_sentence(text)


def titled_sections(paragraphs: list[Paragraph], sizes: Sizes) -> list[Heading]:
    """The headings of a text without numbers: the most marked style of title that recurs."""
    usual_gap = median(paragraph.gap for paragraph in paragraphs)
    titles = _possible_titles(paragraphs, wide_gap=usual_gap + 2)
    styles: list[tuple[Callable[[Paragraph], bool], int]] = [
        (lambda p: _is_underlined(p, "="), 1),
        (lambda p: _is_underlined(p, "-"), 1),
        (lambda p: p.gap >= usual_gap + 2, 20),
        (lambda p: p.text.isupper(), 20),
        (lambda p: p.gap > usual_gap, 20),
        (lambda p: not p.first_break and not p.indented and len(p.text) <= 60, 300),
    ]
    for has_style, min_body in styles:
        styled = [i for i in titles if has_style(paragraphs[i])]
        bodies = dict(zip(styled, sizes.bodies(styled), strict=True))
        headed = [i for i in styled if bodies[i] and _has_prose(paragraphs, i, bodies)]
        sure = [i for i in headed if bodies[i] >= min_body]
        if len(sure) >= 2 and sizes.between(0, sure[0]) <= sizes.total / 3 + 100:
            # Once the style is known, a short section must not pass for the end of the one above.
            least = min(min_body, _MIN_SECTION_CHARS)
            starts = [i for i in headed if i >= sure[0] and bodies[i] >= least]
            return [Heading(paragraphs[i].text.rstrip("=- "), i, i + 1) for i in starts]
    return []


def _possible_titles(paragraphs: list[Paragraph], wide_gap: float) -> list[int]:
    texts = {
        index: paragraph.text.casefold()
        for index, paragraph in enumerate(paragraphs[:-1])
        if paragraph.may_be_heading
        and (
            looks_like_title(paragraph.text.rstrip("=- "))
            or (paragraph.gap >= wide_gap and _is_in_title_case(paragraph.text))
        )
    }
    counts = Counter(texts.values())
    last = {text: index for index, text in texts.items()}
    # A line that keeps coming back is a speaker or a refrain. One in a row of titles that comes
    # back once is in the list of contents.
    return [
        index
        for index, text in texts.items()
        if counts[text] <= 2
        and not (index - 1 in texts and last[text] > index)
        and not is_apparatus(text)
    ]


def _is_in_title_case(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{4,}", text) or [text]
    is_short = len(text) <= _MAX_TITLE_CHARS and not text.startswith("[")
    return is_short and all(word.istitle() for word in words)


def _is_underlined(paragraph: Paragraph, rule: str) -> bool:
    rest = paragraph.text[len(paragraph.first_line) :].strip()
    return len(rest) >= 3 and not rest.strip(rule)


def _has_prose(paragraphs: list[Paragraph], index: int, headings: dict[int, int]) -> bool:
    """Whether a sentence comes before the next heading, as it does not in a list of contents."""
    for position in range(index + 1, min(index + 8, len(paragraphs))):
        if position in headings:
            return False
        if ends_sentence(paragraphs[position].text):
            return True
    return headings[index] >= _MIN_STORY_CHARS


def beside_numbered(
    paragraphs: list[Paragraph], chapters: list[Numbered], sizes: Sizes
) -> list[Heading]:
    """A prologue, and epilogues or whole stories after the last chapter of a numbered run."""
    first = chapters[0].index
    found = [
        Heading(paragraphs[i].text, i, i + 1)
        for i in range(max(0, first - 200), first - 1)
        if _is_prologue(paragraphs, i)
    ][-1:]
    found = [h for h in found if any(_is_prose(p) for p in paragraphs[h.end : first][:4])]
    for chapter, following in zip(chapters, [*chapters[1:], None], strict=True):
        if following is None or following.mark.number == 1:
            limit = following.index if following else len(paragraphs)
            found += _after_run(paragraphs, chapter.index + 2, limit, sizes)
    return found


def _is_prologue(paragraphs: list[Paragraph], index: int) -> bool:
    text = paragraphs[index].text
    if mark := read_mark(text):
        return mark.kind == "chapter" and mark.number is None and "prelim" in plain(text)
    is_listed = index > 0 and read_mark(paragraphs[index - 1].text)
    return is_prologue_or_epilogue(text) and not is_listed


def _is_prose(paragraph: Paragraph) -> bool:
    return ends_sentence(paragraph.text) and not paragraph.text.isupper()


def _after_run(paragraphs: list[Paragraph], start: int, limit: int, sizes: Sizes) -> list[Heading]:
    found = []
    for index in range(start, limit - 1):
        paragraph = paragraphs[index]
        if is_prologue_or_epilogue(paragraph.text):
            found.append(Heading(paragraph.text, index, index + 1))
        elif paragraph.gap >= _WIDE_GAP and _is_capital_title(paragraph):
            end = index + 1
            while end < min(limit, index + 5) and _is_capital_title(paragraphs[end]):
                end += 1
            title = " ".join(p.text for p in paragraphs[index:end])
            if sizes.between(end, limit) >= _MIN_STORY_CHARS and not is_apparatus(paragraph.text):
                found.append(Heading(title, index, end))
    return found


def _is_capital_title(paragraph: Paragraph) -> bool:
    return paragraph.text.isupper() and looks_like_title(paragraph.text)
