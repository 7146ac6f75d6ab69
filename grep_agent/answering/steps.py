"""Questions of several steps. Each step is looked up, checked and cited like any question."""

from collections.abc import Sequence
from dataclasses import replace

from grep_agent.answering.case import Candidate, Case, Outcome, best_of
from grep_agent.answering.led import look_up, read
from grep_agent.answering.verify import Verifier
from grep_agent.evidence.passage import Passage
from grep_agent.question.plan import EARLIER_ANSWER
from grep_agent.question.record import Question
from grep_agent.question.understand import in_texts_language
from grep_agent.records import Claim, Step


def in_steps(case: Case, question: Question) -> Outcome:
    """A plan may be mistaken, so if it leads to no sure answer the question is tried whole."""
    outcome = _chained(case, question) if question.form == "then" else _side_by_side(case, question)
    is_partial = question.form == "both" and isinstance(outcome, Candidate)
    if case.is_sure(outcome) or is_partial or case.inquiry.is_nearly_spent():
        return outcome
    whole = in_texts_language(case.inquiry, replace(question, form="fact", parts=()))
    return best_of(outcome, look_up(case, whole))


def _chained(case: Case, question: Question) -> Outcome:
    first = _step(case, question, question.parts[0])
    if not isinstance(first, Candidate):
        return first
    second = _step(case, question, question.parts[1].replace(EARLIER_ANSWER, first.claim.answer))
    return (
        _joined(second.claim.answer, [first, second]) if isinstance(second, Candidate) else second
    )


def _side_by_side(case: Case, question: Question) -> Outcome:
    outcomes = {part: _step(case, question, part) for part in question.parts}
    found = [each for each in outcomes.values() if isinstance(each, Candidate)]
    missing = [part for part, each in outcomes.items() if not isinstance(each, Candidate)]
    if not found or (missing and question.form == "compare"):
        return None
    both = _joined("; ".join(each.claim.answer for each in found), found)
    if missing:  # half an answer is worth showing, but never as the answer
        return replace(both, confidence=0.0).noting(f"Not found: {' '.join(missing)}")
    if question.form == "both":
        return both
    quotes = [Passage(each.claim.citations) for each in found]
    verdict = read(case, question, quotes, Verifier(case, question))
    if not isinstance(verdict, Candidate):
        return verdict
    concluded = replace(verdict, claim=Claim(verdict.claim.answer, ()), confidence=1.0)
    return _joined(verdict.claim.answer, [*found, concluded])


def _step(case: Case, question: Question, text: str) -> Outcome:
    case.inquiry.note(Step("check", "step", text))
    step = replace(question, text=text, query=text, form="fact", parts=(), is_step=True)
    outcome = look_up(case, in_texts_language(case.inquiry, step))
    if isinstance(outcome, Candidate):
        case.inquiry.note(Step("check", "found", outcome.claim.answer))
    return outcome


def _joined(answer: str, steps: Sequence[Candidate]) -> Candidate:
    """It is as sure as its weakest step."""
    return Candidate(
        Claim(answer, tuple(citation for step in steps for citation in step.claim.citations)),
        tuple(passage for step in steps for passage in step.passages),
        min(step.confidence for step in steps),
        "\n".join(filter(None, (step.calculation for step in steps))) or None,
    )
