"""Notice when another work answers the same question otherwise."""

from grep_agent.answering.case import Candidate, Case
from grep_agent.answering.gather import gather
from grep_agent.answering.led import read
from grep_agent.answering.verify import Verifier
from grep_agent.errors import AgentError, CancelledError
from grep_agent.evidence.subject import absent, names_in, names_work
from grep_agent.question.record import Question
from grep_agent.records import Step
from library.inner import fold

_PLACES = 4
_LEAST_COVERAGE = 0.6


def with_rival(case: Case, question: Question, own: Candidate) -> list[Candidate]:
    """The answer, and another work's if that fits the question as well. The surer comes first."""
    is_simple = question.form in ("fact", "open") and len(own.passages) == 1
    if not is_simple or own.passages[0].is_result or case.inquiry.is_nearly_spent():
        return [own]
    source, answer = own.passages[0], own.claim.answer
    if names_work(question.query, source.start.title):
        return [own]
    gathered = gather(case, question)
    verifier = Verifier(case, question, gathered)
    least = max(verifier.citer.coverage(source.titled_text), _LEAST_COVERAGE)
    others = (
        passage
        for passage in (each.passage for each in gathered[:_PLACES])
        if passage.start.work != source.start.work
        and verifier.citer.coverage(passage.titled_text) >= least
        and verifier.citer.overlap(answer, passage.text) < 1
        and not absent(names_in(question.query), fold(passage.titled_text).encode())
    )
    try:
        other = next(others, None)
        rival = read(case, question, [other], verifier) if other else None
    except CancelledError:
        raise
    except AgentError:  # no fault here may cost the answer that is in hand
        case.inquiry.note(Step("check", "rival", "other works could not be checked"))
        return [own]
    if not isinstance(rival, Candidate) or not case.is_sure(rival):
        return [own]
    if verifier.citer.overlap(rival.claim.answer, answer) > 0.5:
        return [own]
    return sorted([own, rival], key=lambda each: -each.confidence)
