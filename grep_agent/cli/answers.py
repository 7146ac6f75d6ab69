"""Show the steps of a question, and its answer."""

import json
import sys
from collections.abc import Sequence

from grep_agent.cli.output import Piece, highlighted, place, say, skipped_note
from grep_agent.languages.numbers import tokens
from grep_agent.records import Answer, Citation, Claim, Step
from library.language import WORD, function_words

_WHY_NOT = {
    "declined": "The library does not seem to say.",
    "unsupported": "No answer of the model's was borne out by a passage.",
    "calls": "The budget of tool calls was spent; --max-calls raises it.",
    "tokens": "The token budget, or the model's window, was spent; see --max-prompt-tokens.",
    "time": "The time budget was spent; --max-seconds raises it.",
}


def show_step(step: Step) -> None:
    if step.kind == "tool":
        pieces: list[Piece] = [
            (f"{step.name} ", "cyan"),
            _arguments(step),
            (f"  {step.summary}", "dim"),
        ]
    elif step.kind == "check":
        pieces = [(f"{step.name} ", "yellow"), (step.summary, "dim")]
    else:
        return  # a reply is shown only once it has passed the checks
    say(*pieces, indent="  ", stream=sys.stderr)


def show_answer(answer: Answer) -> None:
    if answer.error:
        say(("Error: ", "bold red"), answer.error, stream=sys.stderr)
        return
    if sys.stdout.isatty():
        say()
    if answer.answer:
        _show_claim(Claim(answer.answer, answer.citations), answer.question, "bold green")
    else:
        say(("Not found. ", "bold yellow"), _WHY_NOT[answer.stop])
        calls = (f"{step.name} {_arguments(step)}" for step in answer.steps if step.kind == "tool")
        say((f"Searched: {'; '.join(dict.fromkeys(calls)) or 'nothing'}", "dim"))
        if answer.skipped:
            say((skipped_note(answer.skipped), "yellow"))
    if answer.rival:
        say(("\nAnother work says otherwise:", "yellow"))
        _show_claim(answer.rival, answer.question, "bold")
    usage = answer.usage
    calls_made = f"{usage.tool_calls} tool call{'s' if usage.tool_calls != 1 else ''}"
    read = f"{usage.tokens_read:,} tokens read ({usage.tokens_cached:,} cached)"
    say(
        (
            f"\n{calls_made} · {read} · {usage.tokens_written:,} written · {usage.seconds:.0f} s",
            "dim",
        )
    )


def in_reading_order(citations: Sequence[Citation]) -> list[Citation]:
    sentences = list(dict.fromkeys(citation.supports for citation in citations))
    return sorted(
        citations, key=lambda c: (sentences.index(c.supports), c.work, c.chapter, c.paragraph)
    )


def with_marks(claim: Claim) -> str:
    """An answer of several sentences, with the number of each one's citations."""
    ordered = in_reading_order(claim.citations)
    sentences = dict.fromkeys(citation.supports for citation in ordered)
    marked, rest = "", claim.answer
    for sentence in sentences if len(sentences) > 1 else ():
        before, found, after = rest.partition(sentence)
        if found:
            numbers = ", ".join(str(n) for n, c in enumerate(ordered, 1) if c.supports == sentence)
            marked, rest = f"{marked}{before}{found} [{numbers}]", after
    return marked + rest


def _show_claim(claim: Claim, question: str, style: str) -> None:
    say((with_marks(claim), style))
    wanted = set(tokens(claim.answer)) - function_words(f"{question} {claim.answer}")
    wanted = wanted - set(tokens(question)) or wanted
    for number, c in enumerate(in_reading_order(claim.citations), 1):
        spans = [word.span() for word in WORD.finditer(c.quote) if wanted & set(tokens(word[0]))]
        say()
        say(*highlighted(c.quote, spans), indent="  │ ")
        label = (f"[{number}] ", "dim") if len(claim.citations) > 1 else ""
        say(label, *place(c.title, c.chapter, c.paragraph, c.file, c.line, c.page), indent="  ")


def _arguments(step: Step) -> str:
    shown = []
    for name, value in step.arguments.items():
        text = json.dumps(value, ensure_ascii=False)
        shown.append(
            name if value is True else text if name in ("pattern", "query") else f"{name}={text}"
        )
    return " ".join(shown)
