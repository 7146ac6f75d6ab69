"""The faults for which an answer is never shown, however sure the model is of it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from grep_agent.evidence import amounts
from grep_agent.evidence.polarity import flips_negation
from grep_agent.languages.numbers import is_number, spelled_in_digits, tokens
from grep_agent.languages.words import language, same_dates, units_of, verdict_of
from library.inner import WORD, fold, function_words, words

_SENTENCE_START = regex.compile(r"(?:^|[.!?…:]\s)[\s\"«“(*-]*$")
_CODE = re.compile(r"```[\w-]*\n?(.*?)(?:```|\Z)|`([^`\n]+)`|(?<![\w-])(--[a-z][\w-]+)", re.DOTALL)
_QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”|«([^»]+)»|„([^“]+)“')
_BRIEF_WORDS = 4
_BRIEF_CHARS = 12
_STEM_CHARS = 4


@dataclass(frozen=True)
class Checker:
    """Checks the answers to one question. `is_ordinary` knows the library's lower-case words.

    `languages` are the question's and, if it is another, that of the texts.
    """

    question: str
    languages: tuple[str, ...]
    is_ordinary: Callable[[str], bool]

    @cached_property
    def _asked(self) -> set[str]:
        return set(tokens(self.question))

    def new_words(self, answer: str) -> list[str]:
        """The words that the answer adds to the question, less its function words."""
        common = function_words(f"{self.question} {answer}")
        capitalised = {fold(word) for word in regex.findall(r"(?<=\w )\p{Lu}\w*|^\w+\W*$", answer)}
        spelled = regex.findall(r"\w+", answer)
        return [
            word
            for word in dict.fromkeys(tokens(answer))
            if word not in self._asked
            and word.removesuffix("s") not in self._asked
            and (word not in common or word in capitalised or is_number(word))
            and (len(word.encode()) > 2 or is_number(word) or word.upper() in spelled)
        ]

    def repeats_question(self, answer: str) -> bool:
        alternatives = (language(code).alternatives for code in self.languages)
        offers_choice = any(
            word in self._asked or (not word.isascii() and word in fold(self.question))
            for each in alternatives
            for word in each
        )
        return not (self.new_words(answer) or verdict_of(answer) is not None or offers_choice)

    def fault(self, part: str, passages: str) -> str | None:
        """Why the passages cannot bear this part of an answer out."""
        known = f"{passages}\n{self.question}"
        prose = _CODE.sub(" ` ", part)
        numbers = amounts.unknown_numbers(prose, known, self.languages)
        lacking = [
            *(n for n in numbers if not amounts.is_worked_out(n, prose, known, self.languages)),
            *self._unknown_names(prose, known),
            *_unknown_code(part, known),
        ]
        if problem := amounts.wrong_sum(prose):
            return problem
        if lacking:
            return f"no passage has {', '.join(dict.fromkeys(lacking))}"
        if len(self.languages) == 1 and (altered := _altered_quotation(prose, known)):
            return f'no passage has the words "{altered}"'
        if any(flips_negation(prose, passages, language(code)) for code in self.languages):
            return "the passage says the opposite"
        return amounts.changed_unit(prose, passages, self.languages)

    def _unknown_names(self, answer: str, known: str) -> Iterator[str]:
        known_words = set(tokens(known))
        stems = {word[:_STEM_CHARS] for word in known_words}
        new = self.new_words(answer)
        is_translated = len(self.languages) > 1
        is_brief = len(new) <= _BRIEF_WORDS and verdict_of(answer) is None
        not_numbers = set(tokens(spelled_in_digits(answer, self.languages, 0))) - known_words
        for match in WORD.finditer(answer):
            word = match[0]
            unknown = next((t for t in tokens(word) if t in not_numbers and not is_number(t)), None)
            if not unknown or word[0].isdigit() or verdict_of(word) is not None:
                continue
            if same_dates(unknown) & known_words or units_of(unknown):
                continue
            has_stem = unknown[:_STEM_CHARS] in stems
            if match["unspaced"]:
                is_name = len(word) < _BRIEF_CHARS and not (
                    is_translated or _is_pieced(word, known)
                )
            elif not word[0].isupper():  # a name may lack its capital
                is_alone = is_brief and len(words(answer)) <= _BRIEF_WORDS and not is_translated
                is_name = is_alone and unknown in new and not (has_stem or self.is_ordinary(word))
            elif _SENTENCE_START.search(answer, endpos=match.start()):
                is_name = unknown in new and not self._opens_a_sentence(match, has_stem)
            elif self._is_noun(match):
                is_name = False
            else:
                is_name = len(word) > 1 and not (is_translated and has_stem)
            if is_name:
                yield word

    def _opens_a_sentence(self, word: "regex.Match[str]", has_stem: bool) -> bool:
        """Whether its capital is only the sentence's, as in "Use the ladder"."""
        rest = word.string[word.end() :].split()
        if len(rest) < 2:
            return False
        determiners = (language(code).determiners | {"`"} for code in self.languages)
        is_verb = any(fold(rest[0]) in each for each in determiners)
        is_inflected = has_stem and len(word[0]) > _STEM_CHARS and rest[0].islower()
        return is_verb or is_inflected or self.is_ordinary(word[0].lower())

    def _is_noun(self, word: "regex.Match[str]") -> bool:
        """Where all nouns have a capital, one is told from a name by what stands before it."""
        spoken = language(self.languages[0] if self.languages else None)
        before = word.string[: word.start()].split()[-2:]
        return spoken.capital_nouns and any(
            fold(before[place]) in spoken.determiners and all(map(str.islower, before[place + 1 :]))
            for place in range(len(before))
        )


def _unknown_code(answer: str, known: str) -> list[str]:
    pieces = set(re.findall(r"[\w-]+", fold(known)))
    code = " ".join(" ".join(groups) for groups in _CODE.findall(answer))
    return [piece for piece in re.findall(r"[\w-]*\w", code) if fold(piece) not in pieces]


def _altered_quotation(answer: str, known: str) -> str | None:
    source = f" {' '.join(tokens(known))} "
    quoted = ("".join(groups) for groups in _QUOTATION.findall(answer))
    stretches = (stretch for text in quoted for stretch in re.split(r"\[?(?:\.\.\.|…)\]?", text))
    return next(
        (s for s in stretches if len(tokens(s)) > 1 and f" {' '.join(tokens(s))} " not in source),
        None,
    )


def _is_pieced(run: str, known: str) -> bool:
    """Whether most of a run without spaces is made of pairs of characters that `known` has."""
    run, known = fold(run), fold(known)
    pairs = [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
    return len(run) == 1 or sum(pair in known for pair in pairs) > len(pairs) * 0.4
