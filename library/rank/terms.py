"""Turn a question into the terms that a scan looks for."""

from dataclasses import dataclass
from functools import cached_property

import regex

from library.errors import PatternError
from library.fold import fold
from library.language import UNSPACED, WORD, function_words
from library.rank.weights import Weights

MAX_TERMS = 48
_SHORT_WORD = 3


@dataclass(frozen=True)
class Term:
    """A word of the question, and the beginning of it that is matched."""

    word: str
    stem: str
    is_name: bool = False
    is_unspaced: bool = False

    @property
    def is_whole(self) -> bool:
        """Numbers and very short words must not be the start of something longer."""
        return not self.is_unspaced and (len(self.stem) <= _SHORT_WORD or self.stem.isdigit())

    @cached_property
    def expression(self) -> "regex.Pattern[str]":
        letter = rf"[\w--[{UNSPACED}]]"
        start = "" if self.is_unspaced else f"(?<!{letter})"
        end = f"s?(?!{letter})" if self.is_whole else ""
        return regex.compile(start + regex.escape(self.stem) + end, regex.V1)


def terms_of(question: str, weights: Weights) -> list[Term]:
    """The question's content words in order; all of its words, if it has nothing else."""
    common = function_words(question) if weights.drop_function_words else frozenset()
    content: list[Term] = []
    rest: list[Term] = []
    for number, match in enumerate(WORD.finditer(question.replace("_", " "))):
        word = fold(match[0])
        if match["unspaced"]:
            content += (Term(gram, gram, is_unspaced=True) for gram in _grams(word))
        elif word:
            is_name = match[0][0].isupper() and number > 0
            is_brief = len(word.encode()) <= 2 and not (word.isdigit() or match[0].isupper())
            is_common = (
                is_brief or (len(word) == 1 and word.isalpha() and word.isascii()) or word in common
            )
            (rest if is_common else content).append(Term(word, _stem(word, weights), is_name))
    if not content and not rest:
        raise PatternError("The query has no words; give a few words or a question.")
    by_stem: dict[str, Term] = {}
    for term in content or rest:
        by_stem.setdefault(term.stem, term)
    return list(by_stem.values())[:MAX_TERMS]


def _stem(word: str, weights: Weights) -> str:
    """Cut the ending off. Unlike a stemmer this needs no language, and it finds cognates too."""
    if not weights.cut_endings or any(character.isdigit() for character in word):
        return word
    if not word.isascii() and regex.match(r"\p{Hangul}", word):
        return word[: max(2, len(word) - 2)]
    singular = word[:-1] if len(word) > _SHORT_WORD and word[-1] in "sx" else word
    return singular[: max(4, min(round(len(singular) * weights.stem_share), 8))]


def _grams(run: str) -> list[str]:
    """Overlapping pairs of ideographs, or triples of letters, stand in for words."""
    size = 2 if regex.search(r"[\p{Han}\p{Hiragana}\p{Katakana}]", run) else 3
    return [run[start : start + size] for start in range(max(len(run) - size + 1, 1))]
