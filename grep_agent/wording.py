"""An answer in words, for the terminal, the page and Markdown alike."""

import json
from collections.abc import Iterable, Sequence

from grep_agent.records import Answer, Citation, Claim, Step
from grep_agent.untrusted import for_markdown
from library import Hit

_DOES_NOT_SAY = "Not found", "The library does not seem to say."
_WITHOUT_ANSWER = {
    "unsupported": ("Not found", "No answer of the model's was borne out by a passage."),
    "calls": ("Ran out of tool calls", "The library may still say; --max-calls allows more."),
    "tokens": ("Ran out of room", "See --max-prompt-tokens, and the model's window."),
    "time": ("Ran out of time", "The library may still say; --max-seconds allows longer."),
    "cancelled": ("Stopped", "The question was not finished."),
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def outcome(answer: Answer) -> tuple[str, str]:
    """A headline and a sentence, for a question that has no answer."""
    if answer.guess and answer.stop == "unsupported":
        return "Unsure", "This is only a guess, so read the passage."
    return _WITHOUT_ANSWER.get(answer.stop, _DOES_NOT_SAY)


def why_not(answer: Answer) -> str:
    return ". ".join(outcome(answer))


def in_reading_order(citations: Sequence[Citation]) -> list[Citation]:
    sentences = list(dict.fromkeys(citation.supports for citation in citations))
    return sorted(
        citations, key=lambda c: (sentences.index(c.supports), c.work, c.chapter, c.paragraph)
    )


def with_marks(claim: Claim) -> str:
    """An answer of several parts, with the number of each one's citations."""
    ordered = in_reading_order(claim.citations)
    parts = dict.fromkeys(citation.supports for citation in ordered)
    marked, rest = "", claim.answer
    for part in parts if len(parts) > 1 else ():
        before, found, after = rest.partition(part) if part else ("", "", "")
        if found:
            numbers = ", ".join(str(n) for n, c in enumerate(ordered, 1) if c.supports == part)
            gap = "\n" if part.endswith("```") else " "
            marked, rest = f"{marked}{before}{found}{gap}[{numbers}]", after
    return marked + rest


def where(located: Citation | Hit) -> str:
    """The title, the headings, and where to look in the file."""
    headings = dict.fromkeys([located.title, *located.section])
    line = f":{located.line}" if located.line and not located.page else ""
    page = f"page {located.page}" if located.page else None
    details = [located.file + line, page, located.place, "read by OCR" if located.ocr else None]
    return ", ".join(dict.fromkeys(filter(None, [" › ".join(headings), *details])))


def describe_step(step: Step) -> str:
    """The step's name and, for a tool, its arguments."""
    shown = [step.name]
    for name, value in step.arguments.items() if step.kind == "tool" else ():
        text = json.dumps(value, ensure_ascii=False)
        is_main = name in ("pattern", "query", "formula")
        shown.append(name if value is True else text if is_main else f"{name}={text}")
    return " ".join(shown)


def as_markdown(answers: Iterable[Answer]) -> str:
    return "\n\n".join(block for answer in answers for block in _blocks(answer)) + "\n"


def _blocks(answer: Answer) -> Iterable[str]:
    yield f"## {for_markdown(answer.question)}"
    if answer.answer:
        yield from _claim_blocks(Claim(answer.answer, answer.citations))
    else:
        yield for_markdown(answer.error or why_not(answer))
    if answer.guess:
        yield from _claim_blocks(answer.guess)
    yield from map(for_markdown, filter(None, [answer.calculation, answer.note]))
    if answer.rival:
        yield "Another work says otherwise:"
        yield from _claim_blocks(answer.rival)


def _claim_blocks(claim: Claim) -> Iterable[str]:
    text = with_marks(claim)
    if "```" in text:  # indented, code stays as it is and nothing in it is markup
        yield "\n".join(f"    {line}" for line in text.splitlines() if not line.startswith("```"))
    else:
        yield "  \n".join(map(for_markdown, text.splitlines()))
    for number, citation in enumerate(in_reading_order(claim.citations), 1):
        place = for_markdown(f"[{number}] {where(citation)}")
        yield f"> {for_markdown(citation.quote)}\n>\n> {place}"
