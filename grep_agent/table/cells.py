"""What a cell says, and how long the rest will take, in words that every output shares."""

from typing import Literal

from grep_agent.records import Answer, Claim
from grep_agent.wording import outcome

Kind = Literal["answered", "unsure", "not_found", "unfinished", "error"]


def kind_of(answer: Answer) -> Kind:
    """Only "not_found" means that the texts do not say."""
    if answer.status != "not_found":
        return answer.status
    if answer.stop not in ("declined", "unsupported"):
        return "unfinished"
    return "unsure" if answer.guess else "not_found"


def headline(answer: Answer) -> str:
    kind = kind_of(answer)
    return outcome(answer)[0] if kind == "unfinished" else kind.replace("_", " ").capitalize()


def claim_of(answer: Answer) -> Claim | None:
    """The answer, or else the guess."""
    return Claim(answer.answer, answer.citations) if answer.answer else answer.guess


def cell_text(answer: Answer | None) -> str:
    """The answer alone when it is sure. Anything else starts with its headline."""
    if answer is None:
        return "Not asked"
    if answer.guess and kind_of(answer) == "unfinished":
        return f"{headline(answer)}. Unsure: {answer.guess.answer}"
    detail = answer.guess.answer if answer.guess else answer.error
    return answer.answer or ": ".join(filter(None, [headline(answer), detail]))


def time_left(seconds: float) -> str:
    unit, length_s = ("s", 1) if seconds < 90 else ("min", 60) if seconds < 9000 else ("h", 3600)
    return f"about {max(seconds / length_s, 1):.0f} {unit} left"
