"""Split folded text into words, and guess its language from its function words."""

from collections import Counter
from functools import cache

import regex
import stopwords

from library.fold import fold

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
WORD = regex.compile(rf"(?P<unspaced>[{UNSPACED}]+)|[[\w\p{{Cf}}]--[{UNSPACED}]]+", regex.V1)


def words(text: str) -> list[str]:
    """The folded words of `text`. A run of a script that has no spaces counts as one."""
    return [match[0] for match in WORD.finditer(fold(text))]


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    languages = set(stopwords.languages()) - {"brazilian", "galician", "latin"}  # near doubles
    return {
        language: frozenset(fold(" ".join(stopwords.get_stopwords(language))).split())
        for language in sorted(languages)
    }


def language_votes(text: str) -> Counter[str]:
    """For each language, how many different function words of it the text has."""
    present = {word for word in words(text) if len(word) > 1}
    return Counter({name: len(present & known) for name, known in _stop_words().items()})


def function_words(text: str) -> frozenset[str]:
    """Those of the text's likeliest languages; none, in a language that has no list."""
    votes = language_votes(text)
    most = max(votes.values())
    likeliest = (_stop_words()[name] for name, count in votes.items() if count == most > 0)
    return frozenset().union(*likeliest)
