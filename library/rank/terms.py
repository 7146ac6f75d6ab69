"""Turn a question into the terms that a scan looks for."""

from dataclasses import dataclass, replace
from functools import cached_property

import regex

from library.errors import PatternError
from library.fold import fold
from library.language import UNSPACED, WORD, filler_words, function_words, joins_words
from library.rank.weights import Weights

MAX_TERMS = 48
LETTER = rf"[\w--[{UNSPACED}]]"
_SHORT_WORD = 3
_LONG_WORD = 6  # a word of this length seldom stands inside another by chance
_COMPOUND = 10
_SEMITIC_STEM = 4
_SEMITIC = regex.compile(r"[\p{Arabic}\p{Hebrew}]")
_ARABIC_AFFIXES = regex.compile(
    "(?:[وف]?(?:[بك]?ال|لل)(?=..))?(.{3,}?|..)(?:ات|ون|ين|ان|ها|هم|ية|[ةهيىا])?"
)
_HANGUL = regex.compile(r"\p{Hangul}")
_KOREAN_PARTICLES = "은는을를에"
_IDENTIFIER = regex.compile(r"\w*(?:[^\W_]_[^\W_]|\p{Ll}\p{Lu})\w*")
_JOINT = regex.compile(r"_|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
_LETTERED = regex.compile(r"\b\p{L}{3,} [A-HJ-Z](?![\w'’])")  # "Schedule B", "vitamin D"
_MAY_JOIN = regex.compile(r"_|\p{Ll}\p{Lu}")


@dataclass(frozen=True)
class Term:
    """A word of the question, and the part of it that is matched.

    A term must start a word, unless it has an `inner` form, which may stand anywhere.
    """

    word: str
    stem: str
    is_name: bool = False
    is_whole: bool = False  # numbers and very short words must not start something longer
    inner: str | None = None
    weight: float = 1.0

    @cached_property
    def expression(self) -> "regex.Pattern[str]":
        inner = "" if self.inner is None else f"|(?={regex.escape(self.inner[len(self.stem) :])})"
        stem, end = regex.escape(self.stem), f"s?(?!{LETTER})" if self.is_whole else ""
        return regex.compile(f"{stem}(?:(?<!{LETTER}{stem}){inner}){end}", regex.V1)


def searchable(text: str) -> str:
    """The folded text, and after it the words inside its snake_case and camelCase names."""
    names = _IDENTIFIER.findall(text) if _MAY_JOIN.search(text) else ()
    return fold(" ".join([text, *(_JOINT.sub(" ", name) for name in names)]))


def terms_of(question: str, weights: Weights) -> list[Term]:
    """The question's content words in order; all of its words, if it has nothing else."""
    common = function_words(question) if weights.drop_function_words else frozenset()
    compounds = weights.inside_words and joins_words(question)
    content: list[Term] = []
    rest: list[Term] = []
    for number, match in enumerate(WORD.finditer(question.replace("_", " "))):
        word = fold(match[0])
        if match["unspaced"]:
            content += (Term(gram, gram, inner=gram) for gram in _grams(word))
        elif word:
            is_flag = regex.search(r"(?<!\S)-$", question[: match.start()][-2:])
            is_brief = len(word.encode()) <= 2 and not (word.isdigit() or match[0].isupper())
            is_common = (
                is_brief or (len(word) == 1 and word.isalpha() and word.isascii()) or word in common
            )
            if is_flag and is_common:
                content.append(Term(word, f"-{word}", is_whole=True))
            term = _term(word, match[0][0].isupper() and number > 0, compounds, weights)
            (rest if is_common else content).append(term)
            if compounds and len(word) >= _COMPOUND and word.isalpha():
                content += _halves(word, weights)
    for label in map(fold, _LETTERED.findall(question)):
        if label.partition(" ")[0] not in common:
            content.append(Term(label, label, is_whole=True))
    if not content and not rest:
        raise PatternError("The query has no words; give a few words or a question.")
    by_stem: dict[str, Term] = {}
    for term in content or rest:
        if term.stem not in by_stem or term.weight > by_stem[term.stem].weight:
            by_stem[term.stem] = term
    return _weighed(list(by_stem.values()), filler_words(question), weights)[:MAX_TERMS]


def _weighed(terms: list[Term], fillers: frozenset[str], weights: Weights) -> list[Term]:
    """All of the fillers together count for less than one word of the subject."""
    weak = {term for term in terms if term.word in fillers and not term.is_name}
    if not weak or len(weak) == len(terms):
        return terms
    weight = min(weights.filler, weights.all_fillers / len(weak))
    return [replace(term, weight=weight) if term in weak else term for term in terms]


def _term(word: str, is_name: bool, compounds: bool, weights: Weights) -> Term:
    """Cut the ending off. Unlike a stemmer this needs no language, and it finds cognates too."""
    if not weights.cut_endings or any(character.isdigit() for character in word):
        return Term(word, word, is_name, len(word) <= _SHORT_WORD or word.isdigit())
    if _HANGUL.match(word):
        stem = word[: max(2, len(word) - 2)]
        stem = stem[0] if len(word) == 2 and word[1] in _KOREAN_PARTICLES else stem
        return Term(word, stem, inner=stem if len(stem) > 1 else None)
    if _SEMITIC.match(word) and weights.inside_words and (bare := _ARABIC_AFFIXES.fullmatch(word)):
        stem = bare[1][:_SEMITIC_STEM]  # particles join a word's front, too
        return Term(word, stem, inner=stem) if len(stem) > 2 else Term(word, word, is_whole=True)
    singular = word[:-1] if len(word) > _SHORT_WORD and word[-1] in "sx" else word
    stem = singular[: max(4, min(round(len(singular) * weights.stem_share), 8))]
    inner = None
    if weights.inside_words and len(singular) >= (_SHORT_WORD + 1 if compounds else _LONG_WORD):
        inner = singular[: max(len(stem), _LONG_WORD)]
    return Term(word, stem, is_name, len(stem) <= _SHORT_WORD, inner)


def _halves(compound: str, weights: Weights) -> list[Term]:
    """The text may spell the parts of a compound apart, or in other compounds."""
    parts = (compound[:5], compound[-7:-2])
    return [Term(part, part, inner=part, weight=weights.compound_part) for part in parts]


def _grams(run: str) -> list[str]:
    """Overlapping pairs of ideographs, or triples of letters, stand in for words."""
    size = 2 if regex.search(r"[\p{Han}\p{Hiragana}\p{Katakana}]", run) else 3
    return [run[start : start + size] for start in range(max(len(run) - size + 1, 1))]
