"""Recognises a line that is numbered like a heading: `Chapter IV`, `Erstes Kapitel`, `第三回`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from library.chapters import vocabulary
from library.chapters.vocabulary import CAPTION_WORDS, CHAPTER_WORDS, PART_WORDS, plain
from library.document import MAX_HEADING_CHARS

Kind = Literal["chapter", "part", "roman", "arabic"]

_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,4})"
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_DECORATION = " \u00a0\u3000_*#=~[]()【】"
_NUMERAL = re.compile(rf"(\d{{1,4}}|{_ROMAN})(?:er|re|ère|st|nd|rd|th|º|°)?", re.IGNORECASE)
_BARE = re.compile(rf"(?:§ ?)?(\d{{1,3}}|{_ROMAN})(?:$|([.):、]|\s*[-–—])(?!\d)|\s)(.*)")
_FRAMED = re.compile(rf"[-–—] ?(\d{{1,3}}|{_ROMAN}) ?[-–—]")
_EAST_ASIAN = re.compile(
    r"[第제]\s?([\d〇○零一二三四五六七八九十百千两兩廿卅]{1,8})\s?"
    r"(?:([章回话話節节折장화])|[部卷巻篇編幕부권])(.*)"
)
_WORD = re.compile(r"[^\s.,:;()\[\]_*—–-]+")
_OPENING = re.compile(r"(§|[^\W_][^\s.,:;()\[\]_*—–-]*)( [\dIVXLC])?")
_SEPARATORS = ".:—–-_*([ \u00a0\u3000"


@dataclass(frozen=True, slots=True)
class Mark:
    kind: Kind
    number: int | None  # None when it is spelled out, and is not the first
    title: str  # what follows the number on its line
    label: str = ""


def read_mark(line: str) -> Mark | None:
    if len(line) > MAX_HEADING_CHARS:
        return None
    line = line.strip(_DECORATION)
    if match := _FRAMED.fullmatch(line):
        line = match[1]
    opening = _OPENING.match(line)
    if not opening or not (opening[2] or _may_open_heading(opening[1])):
        return None
    return _east_asian(line) or _labelled(line) or _bare(line)


@lru_cache(maxsize=20_000)
def _may_open_heading(word: str) -> bool:
    """Spares most paragraphs the full parse."""
    if word[0] in "§第제" or word[0].isdecimal() or _NUMERAL.fullmatch(word):
        return True
    word = plain(word)
    return bool(_kind_of(word) or word == "the" or vocabulary.NUMBER_STEMS.match(word))


def _east_asian(line: str) -> Mark | None:
    match = _EAST_ASIAN.match(line)
    if not match or len(line) > 60 or (match[3][:1].isalpha() and re.search("[。，]", line)):
        return None
    number = 1 if match[1] == "一" else _value(match[1])
    minor = match[2] in ("節", "节")
    kind: Kind = "arabic" if minor else "chapter" if match[2] else "part"
    return Mark(kind, number, match[3].strip())


def _labelled(line: str) -> Mark | None:
    first = _WORD.match(line)
    second = first and _WORD.search(line, first.end())
    if not first or not second or (line[0].islower() and second.end() < len(line)):
        return None
    label = plain(first[0])
    if kind := _kind_of(label):
        number, end = _number_at(line, first.end())
    elif second[0].isupper() and label not in CAPTION_WORDS and re.fullmatch(_ROMAN, second[0]):
        return _other_label(line, first, second, "roman")
    elif second[0].isdecimal() and label not in CAPTION_WORDS:
        return _other_label(line, first, second, "arabic")
    else:
        number, end = _number_at(line, 0)
        word = _WORD.search(line, end) if end else None
        if not word or not (kind := _kind_of(label := plain(word[0]))):
            return None
        end = word.end()
        # In `IV PART OF THE STORY`, the word belongs to the title.
        if _NUMERAL.fullmatch(first[0]) and re.match(r" \w", line[end:]):
            return None
    if not end or not _is_title(line[end:]):
        return None
    return Mark(kind, number, line[end:].strip(_SEPARATORS), label)


def _other_label(line: str, label: re.Match[str], number: re.Match[str], kind: Kind) -> Mark | None:
    """`ADVENTURE IV`, `Day 3`: an unknown word, which counts only if its numbers run in order."""
    rest = line[number.end() :]
    if not label[0].isalpha() or line[label.end() : number.start()] != " ":
        return None
    if rest and not (re.match(r"\s*[.:—–-](?!\d)", rest) and _is_title(rest)):
        return None
    return Mark(kind, _value(number[0]), rest.strip(_SEPARATORS), plain(label[0]))


def _bare(line: str) -> Mark | None:
    match = _BARE.match(line)
    if not match:
        return None
    title = match[3].strip(_SEPARATORS)
    if title[:1].islower() or (title[:1].isdigit() and not match[2]):
        return None
    return Mark("arabic" if match[1].isdecimal() else "roman", _value(match[1]), title)


def _kind_of(label: str) -> Kind | None:
    return "chapter" if label in CHAPTER_WORDS else "part" if label in PART_WORDS else None


def _is_title(rest: str) -> bool:
    """`Chapter 3 tells how…` and `Chapter 3, in which…` are sentences."""
    start = rest.lstrip()[:1]
    return not (start.islower() or start in (",", ";", ")") or re.match(r"\.\d", rest))


def _number_at(line: str, position: int) -> tuple[int | None, int]:
    """The number that comes next in the line, and where it ends; 0 if there is none."""
    spelled: list[str] = []
    end = 0
    for match in _WORD.finditer(line, position):
        word = plain(match[0])
        if spelled and line[position : match.start()] not in (" ", "-"):
            break
        position = match.end()
        if not spelled and _NUMERAL.fullmatch(match[0]):
            return _value(match[0]), position
        if vocabulary.NUMBER_STEMS.match(word) and not _kind_of(word):
            spelled.append(word)
            end = position
        elif word not in vocabulary.NUMBER_LINKS:
            break
    return (1 if vocabulary.FIRST_WORDS.fullmatch(" ".join(spelled)) else None), end


def _value(numeral: str) -> int | None:
    match = _NUMERAL.fullmatch(numeral)
    if not match:
        return None
    if match[1].isdecimal():
        return int(match[1])
    values = [_ROMAN_VALUES.get(letter, 1) for letter in match[1].upper()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
