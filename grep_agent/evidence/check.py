"""Find the names and numbers of an answer that its passages do not have."""

import re
from collections.abc import Callable, Sequence

import regex

from grep_agent.languages.numbers import LANGUAGE_CODES, all_in_digits, in_digits, is_number, tokens
from library.fold import fold
from library.language import WORD, function_words, language_votes

_YES_OR_NO = frozenset(["yes", "no", "oui", "non", "si", "ja", "nein", "sim", "nao", "да", "нет"])
_ALTERNATIVES = re.compile(r"\w,? (or|ou|oder|или) \w", re.IGNORECASE)
_SENTENCE_START = regex.compile(r"(?:^|[.!?…:]\s)[\s\"«“(*-]*$")
_BRIEF_WORDS = 4
_BRIEF_CHARS = 12
_STEM_CHARS = 4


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
        stems = {word[:_STEM_CHARS] for word in known_words}
        new = self.new_words(answer)
        is_brief = len(new) <= _BRIEF_WORDS
        not_numbers = {word for word in tokens(all_in_digits(answer)) if not is_number(word)}
        missing = _unknown_numbers(answer, known)
        for match in WORD.finditer(answer):
            word = match[0]
            unknown = next((t for t in tokens(word) if t in not_numbers - known_words), None)
            if not unknown or word[0].isdigit() or unknown in _YES_OR_NO:
                continue
            if match["unspaced"]:
                is_name = is_quoting and len(word) < _BRIEF_CHARS and not _is_pieced(word, known)
            elif not word[0].isupper():
                is_copied = is_quoting and is_brief and not is_yes_or_no(answer)
                is_name = is_copied and unknown in new and unknown[:_STEM_CHARS] not in stems
            elif _SENTENCE_START.search(answer, endpos=match.start()):
                is_name = unknown in new and (is_brief or not self._is_ordinary(word.lower()))
            else:
                is_name = len(word) > 1
            if is_name:
                missing.append(word)
        return list(dict.fromkeys(missing))


def _unknown_numbers(answer: str, known: str) -> list[str]:
    """By value: 83 stands for "quatre-vingt-trois", and "twenty" is not in "twenty-one"."""
    likeliest = (LANGUAGE_CODES.get(name) for name, _ in language_votes(known).most_common(2))
    codes = list(dict.fromkeys([*filter(None, likeliest), "fr", "en"]))

    def numbers(text: str, least: int) -> set[str]:
        for code in codes:
            text = in_digits(text, code, least)
        return set(filter(is_number, tokens(text)))

    return sorted(numbers(answer, 2) - numbers(known, 0) - numbers(known, 2))


def _is_pieced(run: str, known: str) -> bool:
    """Whether most of a run without spaces is made of pairs of characters that `known` has."""
    run, known = fold(run), fold(known)
    pairs = [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
    return sum(pair in known for pair in pairs) > len(pairs) * 0.6
