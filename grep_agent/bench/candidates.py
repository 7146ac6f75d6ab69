"""The candidates that an answer went through, and the stage at which the right one was lost."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from grep_agent.bench import shapes
from grep_agent.bench.questions import Question
from grep_agent.bench.score import Score, fault_of
from grep_agent.model.protocol import Json

STAGES = {
    "ranking": "no passage that was shown had the answer",
    "ranking or reading": "the answer has to be worked out, so no passage spells it",
    "reading": "a passage had it, and the model did not give it",
    "verifying": "the model gave it, and a check refused or changed it",
    "weighing": "it was a candidate, and was not sure enough or was passed over",
    "declining": "an unanswerable question was answered",
}
_PASSAGE_NUMBERS = re.compile(r"\[\d[\d, ]*\]")


@dataclass(frozen=True)
class Candidate:
    """An answer that was weighed, whether or not it was then shown."""

    answer: str
    confidence: float
    signals: Mapping[str, float]
    is_right: bool


def is_right(question: Question, answer: str) -> bool:
    return bool(question.answers) and not fault_of(question, answer)


def weighed(question: Question, result: Json) -> list[Candidate]:
    """In order. A step on the way to the answer is left out, as nothing says if it is right."""
    notes = (step["arguments"] for step in result["steps"] if step["name"] == "weigh")
    return [
        Candidate(
            note["answer"], note["confidence"], note["signals"], is_right(question, note["answer"])
        )
        for note in notes
        if shapes.is_weighing(note) and not note.get("hop")
    ]


def offered(result: Json) -> str | None:
    """The answer, or else the guess."""
    text: str | None = result["answer"] or (result.get("guess") or {}).get("answer")
    return text


def lost_in(question: Question, result: Json, score: Score, is_stated: bool) -> str | None:
    """The last stage that the right answer reached. `is_stated` is whether the texts spell it."""
    if score.verdict in ("correct", "error"):
        return None
    if not question.answers:
        return "declining"
    if score.failure == "right guess" or any(each.is_right for each in weighed(question, result)):
        return "weighing"
    if question.yes_or_no:  # a reply of "yes" may be to one of the checks
        return "ranking or reading"
    if is_stated and not score.seen:
        return "ranking"
    replies = (step["text"] for step in result["steps"] if step["kind"] == "model")
    if any(is_right(question, _PASSAGE_NUMBERS.sub("", reply)) for reply in replies):
        return "verifying"
    return "reading" if is_stated else "ranking or reading"
