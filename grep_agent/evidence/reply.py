"""Read a model's reply: its sentences, the ids that they cite, and whether it declines."""

import json
import re
from dataclasses import dataclass
from itertools import pairwise

import regex

from grep_agent import prompts
from library.fold import fold
from library.sentences import sentence_ends

_IDS = regex.compile(
    r"\s*(?:[\[⟦]\s*(?:passages?|p|#)?|\(\s*passages?|\b(?:(?:in|dans le) )?passages?(?= \d))\s*"
    r"(\d{1,4}(?:\s*(?:,|;|and|et)\s*(?:passage |p)?\d{1,4})*)"
    r"(?:[:,][^\[\]()]*(?=[\])]))?\s*[\]⟧)]?:?",
    regex.IGNORECASE,
)
_DECLINE = re.compile(
    r"not[ _]found|^(non|pas) trouve|^(introuvable|unknown|inconnu)e?\W*$|"
    r"\bi (do not|don't|cannot|can't) (know|find|answer)|"
    r"\b(texts?|passages?|library) (\w+ )?(do|does) not (say|mention|give|state|"
    r"provide|contain|specify)|\bnot (mentioned|specified|stated) in\b|"
    r"\bne (mentionne|precise)(nt)? pas|\bpas (\w+ )?(mentionn|precis)ee?s? dans\b"
)


@dataclass(frozen=True)
class Draft:
    """A reply, with the ids that it cites taken out of its text."""

    text: str
    ids: tuple[int, ...]


def parse(reply: str) -> Draft:
    reply = _unwrapped(reply)
    ids = [int(number) for group in _IDS.findall(reply) for number in re.findall(r"\d+", group)]
    text = re.sub(r"(?i)^\W*(answer|réponse)\W*:|\*\*|```\w*|`", "", _IDS.sub("", reply))
    return Draft(" ".join(text.split()).strip(" :,;"), tuple(dict.fromkeys(ids)))


def declines(reply: str) -> bool:
    return prompts.NOT_FOUND in _unwrapped(reply) or bool(_DECLINE.search(fold(parse(reply).text)))


def sentences(reply: str) -> list[Draft]:
    """An id may stand on either side of its sentence's full stop."""
    marked = re.sub(r"([.!?])((?: ?\[[\d, ]+\])+)", r"\2\1", _unwrapped(reply))
    ends = [0, *sentence_ends(marked), len(marked)]
    drafts = [parse(marked[start:end]) for start, end in pairwise(ends)]
    all_ids = parse(reply).ids
    return [Draft(d.text, d.ids or all_ids) for d in drafts if any(map(str.isalnum, d.text))]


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
