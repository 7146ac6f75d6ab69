"""Yes or no, for a led model. It copies the words that decide, and then judges them alone.

Asked for the verdict first, a small model says no to a sentence that it goes on to quote for yes.
"""

import re
from dataclasses import replace

from grep_agent import prompts
from grep_agent.answering.case import Case, Outcome
from grep_agent.answering.verify import Verifier
from grep_agent.evidence import signals
from grep_agent.evidence.ground import Grounded
from grep_agent.evidence.subject import own_words
from grep_agent.languages.words import language, verdict_of
from grep_agent.model.protocol import Reply
from grep_agent.question.record import Question
from grep_agent.untrusted import for_prompt

_VERDICT_TOKENS = 2


def opens_with_verdict(answer: str) -> bool:
    """As "No, it is not" does, and "No more than five" does not."""
    return verdict_of(answer) is not None and bool(re.match(r"\w+\s*(?:[,.，。:]|$)", answer))


def decide(
    case: Case, question: Question, grounded: Grounded, reply: Reply, verifier: Verifier
) -> Outcome:
    """The answer is the verdict, in the question's language, and then its reason or condition."""
    claim = grounded.claim
    task = for_prompt(grounded.quoted) + prompts.reminder(for_prompt(question.text))
    judged = case.inquiry.do_task(prompts.VERDICT, task, _VERDICT_TOKENS)
    if (verdict := signals.leaning(judged)) is None:
        return None
    spoken = language(question.language) if language(question.language).yes else language("en")
    reason = claim.answer
    if opens_with_verdict(reason):
        reason = re.sub(r"^\w+\W*", "", reason) if verdict_of(reason) == verdict else ""
    if not own_words(reason, question.text):  # an echo of the question gives no reason
        reason = next((citation.quote for citation in claim.citations), "")
    answer = f"{spoken.yes if verdict else spoken.no}. {reason[:1].upper()}{reason[1:]}".strip()
    decided = replace(grounded, claim=replace(claim, answer=answer))
    return verifier.weigh(decided, reply, look=signals.of_verdict(judged, verdict))
