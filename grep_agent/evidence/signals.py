"""What speaks for or against a grounded answer. `grep-agent fit` finds what each is worth.

A signal is about 1 in size, and 0 says nothing, so one that cannot be had is left out.
"""

import math
from collections.abc import Sequence

from grep_agent.evidence.amounts import unknown_numbers
from grep_agent.evidence.cite import Citer
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.subject import absent, names_in
from grep_agent.languages.words import verdict_of
from grep_agent.model.protocol import Reply
from library.inner import WORD, Book, fold, words

_BRIEF_WORDS = 25
_RESTATED_WORDS = 4
_LOGIT_SCALE = 4
_LEAST_LEAN = 0.25
_LEAST_SHARE = 1e-4  # for a token that is not among the likeliest


def is_long(answer: str) -> bool:
    return len(answer.split()) > _BRIEF_WORDS


def of_reply(reply: Reply) -> dict[str, float]:
    """How near the model came to declining, and how it hesitated over its first words."""
    if not reply.odds:
        return {}
    declining = sum(share for token, share in reply.odds if token.strip() in ("NOT", "Not"))
    shares = [share for _, share in reply.written[:6]] or [max(share for _, share in reply.odds)]
    return {"declining": math.sqrt(declining), "hesitation": 1 - min(shares)}


def of_look(reply: Reply) -> dict[str, float]:
    """Nothing, unless the reply is a bare yes or no."""
    if len(words(reply.text)) != 1 or (verdict := verdict_of(reply.text)) is None:
        return {}
    if not reply.odds:
        return {"denied": not verdict}
    yes, no = (_share_of(side, reply) for side in (True, False))
    return {"denied": not verdict, "look_odds": math.log(yes / no) / _LOGIT_SCALE}


def leaning(reply: Reply) -> bool | None:
    """The model's yes or no. If it says that it cannot tell, the one that it clearly leans to."""
    if (said := verdict_of(reply.text)) is not None:
        return said
    yes, no = (_share_of(side, reply) for side in (True, False))
    return yes > no if abs(yes - no) >= _LEAST_LEAN else None


def of_verdict(reply: Reply, verdict: bool) -> dict[str, float]:
    """How firmly the model chose its yes or no, over all else that it might have said."""
    if not reply.odds:
        return {}
    own = _share_of(verdict, reply)
    return {"look_odds": math.log(own / max(1 - own, _LEAST_SHARE)) / _LOGIT_SCALE}


def _share_of(side: bool, reply: Reply) -> float:
    return max(sum(share for token, share in reply.odds if verdict_of(token) is side), _LEAST_SHARE)


def of_answer(
    answer: str, passages: Sequence[Passage], citer: Citer, languages: tuple[str, ...]
) -> dict[str, float]:
    text = "\n".join(passage.titled_text for passage in passages)
    is_verdict = verdict_of(answer) is not None
    is_copied = passages and len(languages) == 1 and not is_verdict
    return {
        "yes_no": is_verdict,
        "own_words": 1 - citer.overlap(answer, text) if is_copied else 0,
        "implied": bool(passages and unknown_numbers(answer, text, languages)),
    }


def of_subject(
    question: str, passages: Sequence[Passage], books: Sequence[Book], citer: Citer
) -> dict[str, float]:
    """Whether the passages, and the text around them, speak of what the question asks about.

    A name of the question is `elsewhere` if the chapter lacks it, and a stranger if the work does.
    """
    if not books or not question:
        return {}
    text = "\n".join([*(p.titled_text for p in passages), *(book.file for book in books)])
    starts = (p.rows[0] if p.rows else p.start for p in passages)
    chapters = [
        book.folded[slice(*book.folded_span(start.chapter))]
        for start in starts
        for book in books
        if book.id == start.work
    ]
    labels = fold(" ".join([text, *(t for book in books for t in book.outline.folded_titles)]))
    # A table spells what is asked in its own way, and its query has found the rows.
    names = [] if any(passage.rows for passage in passages) else names_in(question)
    around = b" ".join([labels.encode(), *chapters])
    missing = absent(names, around)
    return {
        "coverage": citer.coverage(text),
        "unspoken": 1 - citer.coverage(around[:200_000].decode(errors="ignore")),
        "elsewhere": len(missing) / max(len(names), 1),
        "strangers": len(absent(missing, *(book.folded for book in books))) / max(len(names), 1),
    }


def of_standing(place: int, relevance: float | None, best: float | None) -> dict[str, float]:
    """`relevance` is the reranker's logit for the passage, and `best` its highest for any."""
    found = {"rank": math.log1p(place)}
    if relevance is not None and best is not None:
        found["relevance"] = math.tanh(relevance / _LOGIT_SCALE)
        found["outranked"] = math.tanh((best - relevance) / _LOGIT_SCALE)
    return found


def without_restatement(answer: str, question: str) -> str:
    """A small model says yes to nearly any sentence that starts in the question's own words."""
    asked = set(words(question))
    for number, word in enumerate(WORD.finditer(answer)):
        if fold(word[0]) not in asked:
            return answer[word.start() :] if number >= _RESTATED_WORDS else answer
    return answer
