"""Give a follow-up its subject back, and then treat it as any other question.

Only the last exchange is carried over, so a conversation never outgrows the window.
"""

import re
from collections.abc import Callable

from grep_agent import prompts
from grep_agent.evidence.subject import names_in
from grep_agent.loop import Inquiry
from grep_agent.records import Answer, Finding, Step
from grep_agent.strategies.checked import checked
from grep_agent.strategies.reading import do_task
from grep_agent.untrusted import for_prompt
from library.fold import fold
from library.language import function_words, language_votes, words

_LEANS_BACK = re.compile(
    r"^(and|but|what about|et|mais|und|y)\b|\b(he|she|it|they|him|her|his|its|them|their|there|"
    r"that|this|il|elle|ils|elles|son|sa|ses|leur|lui|ce|cet|cette|cela)\b"
)
_CARRIED_CHARS = 300
_LONGEST_TOKENS = 80


def following(earlier: Answer) -> Callable[[Inquiry], Finding]:
    def strategy(inquiry: Inquiry) -> Finding:
        leans_back = bool(_LEANS_BACK.search(fold(inquiry.question)))
        if leans_back or not names_in(inquiry.question, inquiry.question):
            restored = _restore_subject(inquiry, earlier)
            if not restored:
                # The earlier question whole would only get its answer again.
                said = f"{earlier.question} {earlier.answer or ''}"[:_CARRIED_CHARS].strip()
                context = ", ".join(names_in(said, said)) or said
                restored = f"{inquiry.question} ({context})" if leans_back else inquiry.question
            if fold(restored) != fold(inquiry.question):
                inquiry.question = inquiry.tools.question = restored
                inquiry.note(Step("check", "asking", restored))
        return checked(inquiry)

    return strategy


def _restore_subject(inquiry: Inquiry, earlier: Answer) -> str | None:
    """The model's rewriting, unless it brings in a name of its own or loses the question."""
    before, said = earlier.question[-_CARRIED_CHARS:], (earlier.answer or "")[:_CARRIED_CHARS]
    (language, votes), (_, rival_votes) = language_votes(
        f"{before} {inquiry.question}"
    ).most_common(2)
    text = prompts.follow_up(
        before, said or "?", inquiry.question, language if votes > rival_votes else ""
    )
    reply = do_task(inquiry, prompts.RESTORE_SUBJECT, for_prompt(text), _LONGEST_TOKENS)
    restored = reply.text.partition("\n")[0]
    known = set(words(f"{before} {said} {inquiry.question}"))
    names = words(" ".join(word for word in restored.split()[1:] if word[0].isupper()))
    own = {word[:4] for word in set(words(inquiry.question)) - function_words(inquiry.question)}
    kept = own & {word[:4] for word in words(restored)}
    is_sound = known.issuperset(names) and len(kept) * 2 >= len(own) and not reply.cut_off
    if (
        is_sound
        and words(restored)
        and (restored.endswith(("?", "？")) or "?" not in inquiry.question)
    ):
        return restored
    return None
