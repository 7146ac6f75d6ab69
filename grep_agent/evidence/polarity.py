"""Notice a sentence that is copied from a passage with a "not" added or dropped."""

import re

from grep_agent.languages.words import Language, verdict_of
from library.inner import fold, sentence_ends, words

_COPIED_SHARE = 0.7
_FEWEST_WORDS = 4


def flips_negation(answer: str, passages: str, spoken: Language) -> bool:
    said = _words(answer)[verdict_of(answer) is not None and "," in answer[:6] :]
    own = [word for word in said if word not in spoken.negations]
    if len(own) < _FEWEST_WORDS:
        return False
    sentences = [
        _words(line[start:end])
        for line in passages.split("\n")
        for start, end in zip([0, *sentence_ends(line)], [*sentence_ends(line), None], strict=True)
    ]
    source = max(sentences, key=lambda sentence: len(set(own) & set(sentence)))
    if len(set(own) & set(source)) < len(set(own)) * _COPIED_SHARE:
        return False
    if not (spoken.negations | spoken.prohibitions).isdisjoint(said):
        is_plain = (spoken.negations | spoken.prohibitions).isdisjoint(source)
        return is_plain and _spans_negation(said, source, spoken)
    return _spans_negation(source, said, spoken)


def _spans_negation(negative: list[str], plain: list[str], spoken: Language) -> bool:
    """Whether `plain` has the words from both sides of a negation, and little between them."""
    stems = [word[:5] for word in plain]
    for place, word in enumerate(negative[:-1]):
        if word in spoken.negations:
            before = {each[:5] for each in negative[max(place - 2, 0) : place]}
            after = {each[:5] for each in negative[place + 1 : place + 3] if len(each) > 2}
            if any(
                s in after and before & {*stems[max(n - 2, 0) : n]} for n, s in enumerate(stems)
            ):
                return True
    return False


def _words(text: str) -> list[str]:
    return words(re.sub(r"n't\b|(?<=can)not\b", " not", fold(text)))
