"""Hold a reply against the passages: what it claims, and whether they state it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from grep_agent import prompts
from grep_agent.numbers import LANGUAGE_CODES, in_digits, is_number, tokens
from library.fold import fold
from library.language import WORD, function_words, language_votes

_IDS = regex.compile(
    r"\s*(?:[\[⟦]\s*(?:passages?|p|#)?|\(\s*passages?|\b(?:(?:in|dans le) )?passages?(?= \d))\s*"
    r"(\d{1,4}(?:\s*(?:,|;|and|et)\s*(?:passage |p)?\d{1,4})*)"
    r"(?:[:,][^\[\]()]*(?=[\])]))?\s*[\]⟧)]?:?",
    regex.IGNORECASE,
)
_DECLINE = re.compile(
    r"not[ _]found|^(non trouve|introuvable|unknown|inconnu)e?\W*$|\bi (do not|don't|cannot|can't) "
    r"(know|find|answer)|\b(texts?|passages?|library) (\w+ )?(do|does) not (say|mention|give|state|"
    r"provide|contain|specify)|\bnot (mentioned|specified|stated) in\b|"
    r"\bne (mentionne|precise)(nt)? pas"
)
_YES_OR_NO = frozenset(["yes", "no", "oui", "non", "si", "ja", "nein", "sim", "nao", "да", "нет"])
_ALTERNATIVES = re.compile(r"\w,? (or|ou|oder|или) \w", re.IGNORECASE)
_SENTENCE_START = regex.compile(r"(?:^|[.!?…:]\s)[\s\"«“(*-]*$")
_BRIEF_WORDS = 4
_STEM_CHARS = 4


@dataclass(frozen=True)
class Draft:
    """A reply, with the ids that it cites taken out of its text."""

    text: str
    ids: tuple[int, ...]


def parse(reply: str) -> Draft:
    ids = [int(number) for group in _IDS.findall(reply) for number in re.findall(r"\d+", group)]
    text = re.sub(r"(?i)^\W*(answer|réponse)\W*:|\*\*|```\w*|`", "", _IDS.sub("", reply))
    return Draft(" ".join(text.split()).strip(" :,;"), tuple(dict.fromkeys(ids)))


def declines(reply: str) -> bool:
    return prompts.NOT_FOUND in reply or bool(_DECLINE.search(fold(parse(reply).text)))


def is_yes_or_no(answer: str) -> bool:
    return not _YES_OR_NO.isdisjoint(tokens(answer)[:1])


class Checker:
    """Checks the answers to one question. `is_ordinary` knows the library's lower-case words."""

    def __init__(self, question: str, is_ordinary: Callable[[str], bool]) -> None:
        self._question = question
        self._is_ordinary = is_ordinary
        self._asked = set(tokens(question))

    def new_words(self, answer: str) -> list[str]:
        """The words that the answer adds to the question, less its function words."""
        common = function_words(f"{self._question} {answer}")
        capitalised = {fold(word) for word in regex.findall(r"(?<=\w )\p{Lu}\w+|^\w+\W*$", answer)}
        return [
            word
            for word in dict.fromkeys(tokens(answer))
            if word not in self._asked
            and word.removesuffix("s") not in self._asked
            and (word not in common or word in capitalised or is_number(word))
            and (len(word.encode()) > 2 or is_number(word) or word.upper() in answer.split())
        ]

    def repeats_question(self, answer: str) -> bool:
        offers_choice = _ALTERNATIVES.search(self._question)
        return not (self.new_words(answer) or is_yes_or_no(answer) or offers_choice)

    def unsupported(self, answer: str, sources: Sequence[str], *, is_quoting: bool) -> list[str]:
        """The names and numbers that neither the sources nor the question have.

        If the model `is_quoting`, every word of a brief answer counts, as a name may lack capitals.
        """
        known = "\n".join([*sources, self._question])
        known_words = set(tokens(known))
        missing = _unknown_numbers(answer, known, _language_codes(known))
        stems = {word[:_STEM_CHARS] for word in known_words}
        new = self.new_words(answer)
        is_brief = is_quoting and len(new) <= _BRIEF_WORDS and not is_yes_or_no(answer)
        spelled = set(tokens(in_digits(in_digits(answer, "fr"), "en")))
        for match in WORD.finditer(answer):
            word, parts = match[0], tokens(match[0])
            unknown = [p for p in parts if p not in known_words and not is_number(p)]
            if match["unspaced"]:
                is_missing = (
                    is_quoting and len(word) < 12 and not _is_pieced(fold(word), fold(known))
                )
            elif (
                not unknown
                or not spelled.issuperset(unknown)
                or (any(map(is_number, parts)) and word[0].isdigit())
            ):
                is_missing = False
            elif word[0].isupper():
                opens = _SENTENCE_START.search(answer, endpos=match.start())
                is_prose = len(new) > _BRIEF_WORDS or unknown[0] not in new
                is_missing = (
                    unknown[0] not in _YES_OR_NO
                    and len(word) > 1
                    and not (
                        opens
                        and is_prose
                        and (unknown[0] not in new or self._is_ordinary(word.lower()))
                    )
                )
            else:
                is_missing = (
                    is_brief and unknown[0] in new and unknown[0][:_STEM_CHARS] not in stems
                )
            if is_missing:
                missing.append(word)
        return list(dict.fromkeys(missing))


def _language_codes(text: str) -> list[str]:
    likeliest = [name for name, _ in language_votes(text).most_common(2)]
    return list(dict.fromkeys([*filter(None, map(LANGUAGE_CODES.get, likeliest)), "fr", "en"]))


def _unknown_numbers(answer: str, known: str, codes: list[str]) -> list[str]:
    """By value: 83 stands for "quatre-vingt-trois", and "twenty" is not in "twenty-one"."""

    def numbers(text: str, least: int) -> set[str]:
        for code in codes:
            text = in_digits(text, code, least)
        return set(filter(is_number, tokens(text)))

    # "1,500" may be a decimal, and "en 1866 300 hommes" two numbers, so the bare digits count too.
    bare = set(re.findall(r"(?<![\d.,])\d+(?![.,]?\d)", known)) - set(
        re.findall(r"\d+(?= \d{3}\b)|(?<=\d )\d{3}\b", known)
    )
    return sorted(numbers(answer, 2) - numbers(known, 0) - numbers(known, 2) - bare)


def _is_pieced(run: str, known: str) -> bool:
    """Whether most of a run without spaces is made of pairs of characters that `known` has."""
    pairs = [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
    return sum(pair in known for pair in pairs) > len(pairs) * 0.6
