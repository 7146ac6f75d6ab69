"""Read a model's reply: its parts, the passages that they cite, and whether it declines."""

import json
import re
from dataclasses import dataclass
from itertools import pairwise

import regex

from grep_agent import prompts
from grep_agent.untrusted import from_prompt
from library.inner import fold, sentence_ends

_CODE = r"```.*?(?:```|\Z)|`[^`\n]+`"
_NUMBERS = r"(?P<ids>\d{1,4}(?:\s*(?:,|;|and|et)\s*(?:passage |p)?\d{1,4})*)"
_LABEL = r"(?:[:,](?:[^\[\]()]|\([^()]*\))*)"  # a passage's title and place, copied after its id
_IDS = regex.compile(
    rf"(?:{_CODE})(*SKIP)(*FAIL)|[ \t]*(?:"
    rf"(?:[\[⟦【]\s*(?:passages?|p|#)?|\(\s*passages?)\s*{_NUMBERS}{_LABEL}?\s*[\]⟧)】]"
    rf"|\b(?:according to|based on) passages? {_NUMBERS},?|\bpassages? {_NUMBERS}:?)",
    regex.IGNORECASE | regex.DOTALL,
)
# In "from passage 2" or "passage 2 says", the sentence needs the noun.
_PREPOSITION = re.compile(r"\b(?:(in|from|to|by|of|per|see)|le|du|au)$", re.IGNORECASE)
_BARE_WORDS = 4  # so short an answer is no sentence, and loses its full stop
_HELD = "\ue000"  # stands for a citation while the reply is cut into parts
# As the tools write it after a passage's title: `| terms.md:11, page 3, ch. 2 §1-2, table 1`.
_PLACE = re.compile(
    r"\s*\((?:page \d+, )?ch\. \d+,? §\d+(?:-\d+)?\)|"
    r"(?:\s*\|[^|\n]+?|:\d+)?(?:,? page \d+)?,? ch\. \d+,? §\d+(?:-\d+)?"
    r"(?:, table \d+(?: \(\d+ of [\d,]+ rows\))?)?"
)
_SOURCES = re.compile(
    r"(?:\n|(?<=\.) )\W*(?:reference|source|citation|passage)(?:s|\(s\))?:.*", re.I | re.S
)
_MARKER = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_FILLER = regex.compile(rf"(?:{_CODE})(*SKIP)(*FAIL)|^\W*answer\W*:\s*|\*\*", regex.I | regex.S)
_DECLINE = re.compile(
    r"^\W*(not[ _]found|(non|pas) trouve|introuvable)|"
    r"\bi (do not|don't|cannot|can't) (know|find|answer)|"
    r"\b(texts?|passages?|library) (\w+ )?(do|does) not (say|mention|give|state|"
    r"provide|contain|specify)|\bnot (mentioned|specified|stated) in\b|"
    r"\bne (mentionne|precise)(nt)? pas|\bpas (\w+ )?(mentionn|precis)ee?s? dans\b"
)


@dataclass(frozen=True)
class Part:
    """A sentence, an item of a list without its marker, or a block of code."""

    text: str
    ids: tuple[int, ...]


@dataclass(frozen=True)
class Draft:
    """A reply without its citations. Its lines are as the model wrote them."""

    text: str
    parts: tuple[Part, ...]


def parse(reply: str, shown: str = "", *, is_cut_off: bool = False) -> Draft:
    """An index, as in items[0], is no citation if the passages that were `shown` have it too."""
    cited: list[tuple[int, ...]] = []

    def hold(match: regex.Match[str]) -> str:
        indexed = re.search(r"\w+$", match.string[: match.start()])
        if indexed and match[0].startswith("[") and indexed[0] + match[0] in shown:
            return match[0]
        cited.append(tuple(map(int, re.findall(r"\d+", match["ids"]))))
        return _noun_for(match) + _HELD

    text = _IDS.sub(hold, _FILLER.sub("", from_prompt(_unwrapped(reply)).replace(_HELD, "")))
    text = _PLACE.sub("", _SOURCES.sub(_citations_alone, text))
    text = re.sub(rf"{_HELD}(?:,| and| et|, and)(?={_HELD})", _HELD, text)
    text = re.sub(rf"([.!?。])({_HELD}+)", r"\2\1", text)  # an id may follow its full stop
    if is_cut_off:
        text = text.rpartition(next(filter(str.strip, reversed(_pieces(text))), " "))[0]
        text = re.sub(r"\n[-*•\d.) ]*$", "", text)
    waiting = iter(cited)
    pieces = [
        (
            piece.replace(_HELD, "").strip(),
            sum((next(waiting) for _ in range(piece.count(_HELD))), ()),
        )
        for piece in _pieces(text)
    ]
    parts = []
    for number, (piece, _) in enumerate(pieces):
        # A part with no id of its own rests on the next one's, or else on the last before it.
        near = (ids for _, ids in [*pieces[number:], *pieces[number::-1]] if ids)
        if any(map(str.isalnum, piece)):
            parts.append(Part(piece, tuple(dict.fromkeys(next(near, ())))))
    text = text.replace(_HELD, "").strip().strip(":,; ")
    if len(parts) == 1 and len(text.split()) <= _BARE_WORDS and re.search(r"(\w{4}|\d)\.$", text):
        text, parts = text[:-1], [Part(parts[0].text.removesuffix("."), parts[0].ids)]
    return Draft(text, tuple(parts))


def declines(reply: str, shown: str = "") -> bool:
    text = parse(reply).text
    if len(text) > len(prompts.NOT_FOUND) + 1 and fold(text).strip(".") in fold(shown):
        return False  # as in "404 Not Found"
    is_said = prompts.NOT_FOUND in text and prompts.NOT_FOUND not in shown
    return is_said or bool(_DECLINE.search(fold(text)))


def _noun_for(citation: regex.Match[str]) -> str:
    """What stays of a citation that is a part of its sentence. A reader never sees its number."""
    before, after = citation.string[: citation.start()], citation.string[citation.end() :]
    noun = citation[0].split()[0].lower()
    if not noun.startswith("passage"):
        return ""
    if preposition := _PREPOSITION.search(before):
        return f" the {noun}" if preposition[1] else f" {noun}"
    if not re.match(r" [a-z]", after) or citation[0].endswith(":"):
        return ""
    return f" the {noun}" if re.search(r"[\w,]$", before) else f" The {noun}"


def _citations_alone(tail: re.Match[str]) -> str:
    """A tail that points to no passage may be a part of the answer."""
    is_pointer = _HELD in tail[0] or _PLACE.search(tail[0])
    return _HELD * tail[0].count(_HELD) if is_pointer else tail[0]


def _pieces(text: str) -> list[str]:
    pieces = []
    for number, stretch in enumerate(re.split(r"(```.*?(?:```|\Z))", text, flags=re.DOTALL)):
        if number % 2:
            pieces.append(stretch)
            continue
        for line in (_MARKER.sub("", line) for line in stretch.split("\n")):
            ends = [0, *sentence_ends(line), len(line)]
            pieces += (line[start:end] for start, end in pairwise(ends))
    return pieces


def _unwrapped(reply: str) -> str:
    """Some models answer in JSON unasked, as in {"answer": "...", "passages": [1]}."""
    try:
        fields = json.loads(re.sub(r"```\w*", "", reply))
        answer = fields.pop("answer")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return reply
    cited = [value for name, value in fields.items() if re.search("pass|cit|id", name)]
    ids = ", ".join(re.findall(r"\d{1,4}", str(cited)))
    return prompts.NOT_FOUND if answer is None else f"{answer} [{ids}]" if ids else str(answer)
