"""The default strategy: code opens the search, and checks the answer against the file."""

from dataclasses import replace

from grep_agent import prompts
from grep_agent.errors import AgentError
from grep_agent.evidence.phrase import completed
from grep_agent.evidence.reply import declines
from grep_agent.languages.numbers import LANGUAGE_CODES, in_digits
from grep_agent.loop import Inquiry
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Manner
from grep_agent.records import Claim, Finding, Step
from grep_agent.strategies import overview
from grep_agent.strategies.judge import Accepted
from grep_agent.strategies.leads import Leads, names_work
from grep_agent.strategies.reading import read_passages
from grep_agent.strategies.sceptic import Sceptic, is_copying
from grep_agent.untrusted import for_prompt
from library import LibraryError
from library.fold import fold

# The first two passages hold most answers, and a small model reads two better than four.
_LED_BATCHES = (2, 2, 4)
_EXPLORING_BATCHES = (5, 5, 5)
_TRIES = 3
_EXPLORING_TEMPERATURE = 0.2
_RIVAL_RELEVANCE = 2
_RIVAL_PLACES = 4


def checked(inquiry: Inquiry) -> Finding:
    """A large model explores freely. A small one reads well but searches badly, so it is led."""
    is_small = inquiry.model.is_small()
    if is_small and (finding := overview.answer(inquiry)):
        return finding
    leads = Leads(inquiry, _LED_BATCHES if is_small else _EXPLORING_BATCHES)
    judge = Sceptic(inquiry, leads)
    accepted = _lead(inquiry, leads, judge) if is_small else _explore(inquiry, leads, judge)
    if not accepted:
        return Finding("unsupported" if judge.problem else "declined")
    try:
        claims = [each.claim for each in _with_rival(inquiry, leads, judge, accepted)]
    except (AgentError, LibraryError):  # no fault here may cost the answer that is in hand
        inquiry.note(Step("check", "rival", "other works could not be checked"))
        claims = [accepted.claim]
    best, *rivals = (_for_reader(claim, inquiry, leads.language) for claim in claims)
    return Finding("answered", best.answer, best.citations, rivals[0] if rivals else None)


def _explore(inquiry: Inquiry, leads: Leads, judge: Sceptic) -> Accepted | None:
    """One conversation, with the tools at hand, and another try after each refusal."""
    question = for_prompt(inquiry.question)
    batches = (shown or prompts.NO_PASSAGE for shown, _ in leads)
    conversation = Conversation(
        prompts.EXPLORE,
        prompts.framed(question, next(batches)),
        Manner(_EXPLORING_TEMPERATURE),
        inquiry.tools.schemas(),
        prompts.reminder(question),
    )
    for _ in range(_TRIES):
        reply = inquiry.converse(conversation)
        if not declines(reply.text):
            if accepted := judge.ground(reply, is_prose=overview.wants_prose(inquiry.question)):
                return accepted
            nudge = prompts.TRY_AGAIN.format(problem=for_prompt(judge.problem))
        elif inquiry.usage.tool_calls == 1 and (more := next(batches, None)):
            nudge = prompts.MORE_PASSAGES + more  # it gave up without a search of its own
        else:
            break
        conversation.add("user", nudge + conversation.reminder)
    return None


def _lead(inquiry: Inquiry, leads: Leads, judge: Sceptic) -> Accepted | None:
    """A fresh conversation for each few passages, since a small model repeats its mistakes."""
    for shown, passages in leads:
        is_worth_reading = passages and judge.is_on_subject(passages)
        if is_worth_reading and (accepted := _read(inquiry, judge, shown)):
            return accepted
        judge.raise_bar()
    return None


def _read(inquiry: Inquiry, judge: Sceptic, shown: str) -> Accepted | None:
    is_prose = overview.wants_prose(inquiry.question)
    task = prompts.EXPLAIN if is_prose else prompts.READ
    for warning in ("", prompts.NOT_IN_PASSAGES):
        reply = read_passages(inquiry, task, shown, warning)
        if not warning and not is_prose and is_copying(reply):
            reply = read_passages(inquiry, task, shown, prompts.BE_BRIEF)
        if declines(reply.text):
            return None
        accepted = judge.ground(reply, is_prose=is_prose)
        if accepted or not judge.lacking:  # a name or number of its own is worth another try
            break
    if not accepted:
        return None
    passes = (is_prose or judge.is_direct(reply)) and judge.is_on_subject(accepted.passages)
    return judge.look_again(accepted, None if is_prose else reply) if passes else None


def _with_rival(
    inquiry: Inquiry, leads: Leads, judge: Sceptic, accepted: Accepted
) -> list[Accepted]:
    """The answer, and another work's if that fits the question as well. The better comes first."""
    if len(accepted.passages) != 1 or overview.wants_prose(inquiry.question):
        return [accepted]
    own, answer = accepted.passages[0], accepted.claim.answer
    if names_work(leads.query, own.start.title) or inquiry.is_nearly_spent():
        return [accepted]
    judge.raise_bar()
    least = max(judge.citer.relevance(own.text), _RIVAL_RELEVANCE)
    for place, passage in enumerate(leads.ranked[:_RIVAL_PLACES]):
        if passage.start.work == own.start.work or judge.citer.relevance(passage.text) < least:
            continue
        if fold(answer) in fold(passage.text) or not judge.citer.has_names(passage.text):
            continue
        inquiry.tools.evidence.passages.clear()
        rival = _read(inquiry, judge, for_prompt(inquiry.tools.show([passage])))
        if rival and rival.passages and not judge.citer.overlap(answer, rival.claim.answer):
            fits_better = own not in leads.ranked[:place]
            return [rival, accepted] if fits_better else [accepted, rival]
        break
    return [accepted]


def _for_reader(claim: Claim, inquiry: Inquiry, language: str | None) -> Claim:
    """A number copied from a foreign text is clearer in digits. A name is left as it is."""
    answer = claim.answer
    is_curt = inquiry.model.is_small() and not overview.wants_prose(inquiry.question)
    if code := LANGUAGE_CODES.get(language or ""):
        answer = answer if any(map(str.isupper, answer[1:])) else in_digits(answer, code)
    elif claim.citations and not language and is_curt:
        answer = completed(answer, inquiry.question, claim.citations[0].quote)
    citations = (
        replace(each, supports=answer) if each.supports == claim.answer else each
        for each in claim.citations
    )
    return Claim(answer, tuple(citations))
