"""The way of one question: understand, gather, read, verify, weigh and combine."""

from dataclasses import replace

from grep_agent.answering import overview, summary
from grep_agent.answering.case import Candidate, Case, Outcome
from grep_agent.answering.free import explore
from grep_agent.answering.led import look_up
from grep_agent.answering.rival import with_rival
from grep_agent.answering.steps import in_steps
from grep_agent.question.record import Question
from grep_agent.question.understand import in_texts_language, understand
from grep_agent.records import Finding


def checked(case: Case) -> Finding:
    """The default strategy. Its answer is sure, or is shown only as a guess."""
    finder = case.finder
    likely = [finder.book(hit.work) for hit in finder.hits(case.text)[:1]] or finder.books
    question = understand(case.inquiry, case.text, likely, is_led=not case.profile.has_tools)
    question, outcome = _answered(case, question)
    if not isinstance(outcome, Candidate):
        return Finding("unsupported" if outcome else "declined")
    best, *rivals = with_rival(case, question, outcome) if case.is_sure(outcome) else [outcome]
    finding = Finding(
        "unsupported", confidence=best.confidence, calculation=best.calculation, note=best.note
    )
    if not case.is_sure(best):
        return replace(finding, guess=best.claim)
    rival = rivals[0].claim if rivals else None
    return replace(finding, stop="answered", rival=rival, **vars(best.claim))


def _answered(case: Case, question: Question) -> tuple[Question, Outcome]:
    """By the question's form. Returns the question too, as it was finally looked up."""
    match question.form:
        case "open":
            return question, explore(case, question)
        case "both" | "compare" | "then":
            return question, in_steps(case, question)
        case "about":
            if subject := summary.subject_of(case, question):
                return question, summary.summarise(case, question, subject)
            question = replace(question, form="explain")
        case "inventory" | "mentions":
            count = overview.of_inventory if question.form == "inventory" else overview.of_mentions
            if listing := count(case, question):
                return question, listing
            question = replace(question, form="fact")
    question = in_texts_language(case.inquiry, question)
    return question, look_up(case, question)
