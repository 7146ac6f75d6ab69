"""Lead a small model: code searches, and the model reads a few passages at a time.

Each batch has a fresh conversation, since a small model repeats its mistakes.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from grep_agent import prompts
from grep_agent.answering import computed
from grep_agent.answering.case import Candidate, Case, Outcome, best_of
from grep_agent.answering.gather import Gathered, batches, gather, numbered, present
from grep_agent.answering.verdict import decide, opens_with_verdict
from grep_agent.answering.verify import Verifier
from grep_agent.evidence.ground import Grounded, Refusal
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.signals import is_long
from grep_agent.model.protocol import Reply
from grep_agent.question.record import Question
from grep_agent.question.understand import in_other_words
from grep_agent.untrusted import for_prompt

_REPLY_TOKENS = {"list": 110, "explain": 96, "yes-no": 80}
_BRIEF_TOKENS = 56


def look_up(case: Case, question: Question) -> Outcome:
    """From a table if the question needs one, and else from passages, until an answer is sure."""
    gathered = gather(case, question)
    if _is_off_the_mark(gathered):
        question = in_other_words(case.inquiry, question)
        gathered = gather(case, question)
    verifier = Verifier(case, question, gathered)
    outcome = computed.from_table(case, question, gathered, verifier)
    if isinstance(outcome, Candidate):  # a few rows cannot overrule a query on all of them
        gathered = [each for each in gathered if not each.table or each.passage.grid]
    for batch in batches(case, gathered):
        if case.is_sure(outcome) or (outcome and case.inquiry.is_nearly_spent()):
            break
        # A small model attends most to what stands next to the question.
        passages = [each.passage for each in reversed(batch)]
        present(case, f"{question.query} {question.other_words}".strip(), batch, numbered(passages))
        outcome = best_of(outcome, read(case, question, passages, verifier) if batch else None)
    return outcome


def _is_off_the_mark(gathered: Sequence[Gathered]) -> bool:
    """Whether the reranker would bet against every passage. It cannot judge a table's rows."""
    logits = [each.relevance for each in gathered if each.relevance is not None]
    return not gathered or (max(logits, default=0) < 0 and not gathered[0].table)


def read(
    case: Case, question: Question, passages: Sequence[Passage], verifier: Verifier
) -> Outcome:
    reply = ask_of(case, question, passages)
    if formula := computed.formula_in(reply.text):
        return computed.from_formula(case, formula, reply, passages, verifier)

    def again(warning: str) -> Reply:
        """Cheap, as the engine still holds the passages. Its doubt was clearest the first time."""
        return replace(ask_of(case, question, passages, warning), odds=reply.odds)

    reply = replace(reply, text=reply.text.removeprefix("= "))
    if question.form not in _REPLY_TOKENS and (reply.cut_off or is_long(reply.text)):
        reply = _up_to_first_citation(reply) or again(prompts.BE_BRIEF)
    shown = dict(enumerate(passages, 1))
    grounded = verifier.ground(reply, shown)
    if isinstance(grounded, Refusal):
        reply = again(prompts.NOT_IN_PASSAGES)
        grounded = verifier.ground(reply, shown) or grounded
    if not isinstance(grounded, Grounded):
        return grounded
    if question.form == "yes-no" or opens_with_verdict(grounded.claim.answer):
        return decide(case, question, grounded, reply, verifier)
    return verifier.weigh(grounded, reply)


def _up_to_first_citation(reply: Reply) -> Reply | None:
    """A model often gives a brief answer and its passage, and only then runs on."""
    opening = re.match(r".+?\[\d+\](?=[.。])", reply.text)
    if not opening or is_long(opening[0]):
        return None
    return replace(reply, text=opening[0], cut_off=False)


def ask_of(case: Case, question: Question, passages: Sequence[Passage], warning: str = "") -> Reply:
    shown = numbered(passages) or prompts.NO_PASSAGE
    asked = for_prompt(question.text)
    if question.form == "yes-no":
        task, text = prompts.DECIDE, prompts.framed(asked, shown)
    else:
        task, text = prompts.READ, prompts.framed(asked, shown, question.form)
    return case.inquiry.do_task(
        task, text + warning, _REPLY_TOKENS.get(question.form, _BRIEF_TOKENS)
    )
