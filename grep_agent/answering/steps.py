"""Questions of several steps. Each step is looked up, checked and cited like any question."""

from collections.abc import Sequence
from dataclasses import replace

from grep_agent.answering.case import Candidate, Case, Outcome, best_of
from grep_agent.answering.led import look_up, read
from grep_agent.answering.verify import Verifier
from grep_agent.evidence.passage import Passage
from grep_agent.question.followup import rewritten
from grep_agent.question.plan import EARLIER_ANSWER
from grep_agent.question.record import Question
from grep_agent.question.understand import in_texts_language
from grep_agent.records import Claim, Step
from library.inner import words


def in_steps(case: Case, question: Question) -> Outcome:
    """A plan may be mistaken, so if it leads to no sure answer the question is tried whole."""
    outcome = _planned(case, question)
    is_partial = question.form == "both" and isinstance(outcome, Candidate)
    if case.is_sure(outcome) or is_partial or case.inquiry.is_nearly_spent():
        return outcome
    whole = in_texts_language(case.inquiry, replace(question, form="fact", parts=()))
    return best_of(outcome, look_up(case, whole))


def _planned(case: Case, question: Question) -> Outcome:
    found, missing = _walk(case, question)
    if not found or (missing and question.form != "both"):
        return None
    if question.form == "then":
        return _joined(found[-1].claim.answer, found)
    if question.form == "both":
        both = _joined("; ".join(each.claim.answer for each in found), found)
        if missing:  # half an answer is worth showing, but never as the answer
            return replace(both, confidence=0.0).noting(f"Not found: {' '.join(missing)}")
        return both
    quotes = [Passage(each.claim.citations) for each in found]
    verdict = read(case, question, quotes, Verifier(case, question))
    if not isinstance(verdict, Candidate):
        return verdict
    concluded = replace(verdict, claim=Claim(verdict.claim.answer, ()), confidence=1.0)
    return _joined(verdict.claim.answer, [*found, concluded])


def _walk(case: Case, question: Question) -> tuple[list[Candidate], list[str]]:
    """The answers that were found, and the steps that have none."""
    found: list[Candidate] = []
    missing: list[str] = []
    text = ""
    for part in question.parts:
        if missing and (question.form != "both" or EARLIER_ANSWER in part):
            break
        said = found[-1].claim.answer if found else ""
        if said and not missing and question.form == "both" and EARLIER_ANSWER not in part:
            text = _with_subject(case, part, text, said)
        else:
            text = part.replace(EARLIER_ANSWER, said) if said else part
        if isinstance(outcome := _step(case, question, text), Candidate):
            found.append(outcome)
        else:
            missing.append(text)
    return found, missing


def _with_subject(case: Case, part: str, before: str, said: str) -> str:
    """The part may say "he" or "there". A small model may drop that word, and put none for it."""
    restored = rewritten(case.inquiry, part, before, said) or part
    is_dropped = set(words(restored)) < set(words(part))
    return f"{part} ({said})" if is_dropped else restored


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
