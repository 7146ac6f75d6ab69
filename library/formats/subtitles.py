"""Reads subtitles (SRT, WebVTT and SBV) as speech, with the time at which it starts."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import NamedTuple

from library.chapters import Paragraph
from library.chapters.paragraph import ends_sentence
from library.formats import limits, text
from library.formats.encoding import decode
from library.formats.lines import LineJoiner, one_line

_TIME = r"((?:\d{1,3}:)?\d{1,2}:\d{1,2})[.,]\d{1,3}"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*(?:-->|,)[ \t]*{_TIME}.*$", re.M)
_CUE_END = re.compile(r"\n\n|\n\d+[ \t]*\n\Z")  # or the next cue's number
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_PAUSE_S = 2
_USUAL_CHARS, _MAX_CHARS = 300, 800  # automatic captions have no sentences


class _Speech(NamedTuple):
    words: str
    speaker: str
    start: int
    end: int
    line: int


def read(path: Path) -> tuple[str, list[Paragraph]]:
    source = re.sub(r"(?<=\S)[ \t]+$", "", decode(path.read_bytes()), flags=re.M)
    limits.check_lines(source)
    if not _TIMING.search(source):
        return text.from_text(source)
    joiner = LineJoiner("", keep_hyphens=True)
    turns: list[_Speech] = []
    for speech in _lines(source):
        if turns and _goes_on(last := turns[-1], speech):
            turns[-1] = last._replace(words=joiner.join([last.words, speech.words]), end=speech.end)
        else:
            turns.append(speech)
    return path.stem, [_paragraph(turn) for turn in turns]


def _lines(source: str) -> Iterator[_Speech]:
    opening, *cues = _TIMING.split(f"{source}\n\n")
    line = opening.count("\n") + 1
    shown: list[str] = []
    for start, end, body in zip(cues[::3], cues[1::3], cues[2::3], strict=True):
        speaker, before, shown = "", shown, []
        for offset, printed in enumerate(_CUE_END.split(body)[0].split("\n")):
            speaker = voice[1].strip() if (voice := _VOICE.search(printed)) else speaker
            if words := one_line(unescape(_TAG.sub("", printed))):
                # Rolling captions show the last line again.
                if shown or before[-1:] != [words]:
                    yield _Speech(words, speaker, _seconds(start), _seconds(end), line + offset)
                shown.append(words)
        line += body.count("\n")


def _seconds(clock: str) -> int:
    return sum(int(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))


def _goes_on(last: _Speech, speech: _Speech) -> bool:
    if speech.speaker != last.speaker or len(last.words) > _MAX_CHARS:
        return False
    is_break = speech.start - last.end >= _PAUSE_S or len(last.words) > _USUAL_CHARS
    return not (is_break and ends_sentence(last.words))


def _paragraph(turn: _Speech) -> Paragraph:
    place = f"{turn.start // 3600}:{turn.start // 60 % 60:02}:{turn.start % 60:02}"
    words = f"{turn.speaker}: {turn.words}" if turn.speaker else turn.words
    return Paragraph(words, turn.line, indented=True, place=place)
