"""Give a brief answer back the words of its quotation that bear on its meaning.

A small model writes "1850" for "before 1850", and "12" for "about 12 million". The words that
are put back are English and French; an answer in another language is left as it is.
"""

import re

from grep_agent.languages.numbers import all_in_digits
from library.fold import fold
from library.language import function_words

_ROUGHLY = (
    "about|around|nearly|almost|over|under|at least|at most|up to|(?:more|less|fewer) than|"
    "environ|vers|presque|au moins|jusqu['’]à|(?:près|plus|moins) de"
)
_PLACE_OR_TIME = (
    "in|into|at|on|to|from|near|under|behind|before|after|since|until|during|"
    "en|à|aux?|dans|sur|sous|chez|vers|près d[eu]|derrière|avant|après|depuis|dès|pendant"
)
_ARTICLE = r"(?:(?:the|an?|les?|la|une?) |l['’])?"
_WHERE_OR_WHEN = re.compile(r"^(?:where|when|ou|quand|(?:in|en|dans|a) (?:what|which|quel\w*))\b")
_OPENING_PREPOSITION = re.compile(r"^(by|with|for|on|par|avec|pour|sur|contre|de) (?:wh|qu)")
_HOW_MUCH = re.compile(r"\b(?:how (?:many|much|long|old|far|tall|high)|combien|quel age)\b")
_MULTIPLE = re.compile(r"(?:milli|billi|thousand|hundred|mille\b|%)")


def completed(answer: str, question: str, quotation: str) -> str:
    """Unchanged, unless the quotation has the answer and always in the same phrase."""
    asked = fold(question).strip()
    in_digits = all_in_digits(answer, 0)
    leads = [_ROUGHLY] if in_digits[:1].isdigit() else []
    if _WHERE_OR_WHEN.search(asked):
        leads.append(_PLACE_OR_TIME)
    if opening := _OPENING_PREPOSITION.search(asked):
        leads.append(opening[1])
    lead = rf"(?:\b(?:{'|'.join(leads)}) {_ARTICLE})?" if leads else ""
    phrase = rf"({lead})(?<![\w-])({re.escape(answer)})(?![\w-])(?=(\s?%|\s[^\W\d]+\b(?!['’-]))?)"
    phrases = set()
    for before, own, after in re.findall(phrase, quotation, re.IGNORECASE):
        is_unit = _HOW_MUCH.search(asked) and fold(after).strip() not in function_words(quotation)
        is_part = in_digits[-1:].isdigit() and (is_unit or _MULTIPLE.match(after.strip()))
        phrases.add(f"{before}{own if before else answer}{after if is_part else ''}")
    return phrases.pop() if len(phrases) == 1 else answer
