"""Split folded text into words, and tell its language and its function words."""

from collections import Counter
from functools import cache

import regex
import stopwords

from library.fold import fold

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
WORD = regex.compile(rf"(?P<unspaced>[{UNSPACED}]+)|[[\w\p{{Cf}}]--[{UNSPACED}]]+", regex.V1)
_SAMPLE_CHARS = 2000
_COMPOUNDING = {"danish", "dutch", "finnish", "german", "hungarian", "norwegian", "swedish"}
# Published stop lists come from prose, and lack the words with which people ask.
_ASKING = {
    "english": "hello hey kindly quick quickly question ask asking wonder wondering curious explain"
    " describe remind details detail bit lot stuff happen idea sorry",
    "french": "bonjour salut plait merci peux pouvez pourrais pourriez voudrais aimerais savoir"
    " sais savez dis dites explique expliquer expliquez chose question sujet",
    "german": "hallo bitte danke sag sage sagen erzählen erklären erkläre könntest weißt frage",
    "italian": "ciao favore grazie puoi potresti vorrei sapere sai dire dirmi dimmi spiegare",
    "portuguese": "olá favor obrigado pode poderia gostaria saber sabe dizer diga explicar",
    "spanish": "hola favor gracias puedes podrías quisiera saber sabes decir decirme dime explicar",
}


def words(text: str) -> list[str]:
    """The folded words of `text`. A run of a script that has no spaces counts as one."""
    return [match[0] for match in WORD.finditer(fold(text))]


def language_of(text: str) -> str | None:
    """An ISO 639-1 code, or None for a text with no letters. A few words may mislead it.

    The first call loads a model, so no grep uses it.
    """
    from library.identifier import identifier

    sample = text[:_SAMPLE_CHARS]
    return str(identifier().classify(sample)[0]) if any(map(str.isalpha, sample)) else None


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
    return frozenset().union(*(_stop_words()[name] for name in _likeliest(text)))


def filler_words(text: str) -> frozenset[str]:
    """A wider list, of words that are seldom a question's subject: "please", "tell", "many"."""
    import stopwordsiso

    names = _likeliest(text)
    codes = [code for code, name in stopwords.LANGUAGE_MAPPING.items() if name in names]
    asking = (_ASKING.get(name, "") for name in names)
    return frozenset(fold(" ".join([*stopwordsiso.stopwords(codes), *asking])).split())


def joins_words(text: str) -> bool:
    """Whether it may be in a language that writes compounds as one word."""
    names = _likeliest(text)
    return (
        not _COMPOUNDING.isdisjoint(names) and "english" not in names if names else text.istitle()
    )


def _likeliest(text: str) -> list[str]:
    votes = language_votes(text)
    most = max(votes.values())
    return [name for name, count in votes.items() if count == most > 0]
