"""Show a question's passages and steps as they come, and then its answer."""

import sys
from collections.abc import Sequence

from grep_agent.cli.output import highlighted, place, say, skipped_note
from grep_agent.languages.numbers import tokens
from grep_agent.records import Answer, Budget, Claim, Progress, Step
from grep_agent.session import Session
from grep_agent.wording import counted, describe_step, in_reading_order, outcome, with_marks
from library import Hit
from library.inner import WORD, function_words

_GLIMPSE_CHARS = 200
_CITATIONS = 10


def ask_aloud(
    session: Session,
    progress: Progress,
    question: str,
    works: Sequence[str],
    budget: Budget,
    *,
    strategy: str = "checked",
    after: Answer | None = None,
) -> Answer:
    """All that comes before the answer goes to standard error."""

    def on_passages(hits: Sequence[Hit]) -> None:
        for hit in hits:
            glimpse = " ".join(hit.snippet.split())
            glimpse = glimpse[:_GLIMPSE_CHARS] + "…" * (len(glimpse) > _GLIMPSE_CHARS)
            say(*place(hit), indent="  ", stream=sys.stderr)
            say((glimpse, "dim"), indent="  │ ", stream=sys.stderr)
        if hits:
            say(stream=sys.stderr)
        progress("Reading", 0, 0)

    def on_step(step: Step) -> None:
        if step.kind != "model":  # a reply is shown only once it has passed the checks
            name, _, arguments = describe_step(step).partition(" ")
            colour = "cyan" if step.kind == "tool" else "yellow"
            said = (
                (f"{name} ", colour),
                f"{arguments}  " if arguments else "",
                (step.summary, "dim"),
            )
            say(*said, indent="  ", stream=sys.stderr)
        progress("Reading", 0, 0)

    try:
        return session.ask(
            question,
            works=works,
            after=after,
            strategy=strategy,
            budget=budget,
            on_passages=on_passages,
            on_step=on_step,
        )
    finally:
        progress("Reading", 1, 1)


def show_answer(answer: Answer) -> None:
    if answer.error:
        say(("Error: ", "bold red"), answer.error, stream=sys.stderr)
        return
    if sys.stdout.isatty():
        say()
    if answer.answer:
        _show_claim(Claim(answer.answer, answer.citations), answer, "bold green")
    else:
        _show_no_answer(answer)
    if answer.rival:
        say(("\nAnother work says otherwise:", "yellow"))
        _show_claim(answer.rival, answer, "bold", is_main=False)
    usage = answer.usage
    figures = [
        *([] if answer.confidence is None else [f"{answer.confidence:.0%} sure"]),
        counted(usage.tool_calls, "tool call"),
        f"{usage.tokens_read:,} tokens read ({usage.tokens_cached:,} cached)",
        f"{usage.tokens_written:,} written",
        f"{usage.seconds:.0f} s",
    ]
    say((f"\n{' · '.join(figures)}", "dim"))


def _show_no_answer(answer: Answer) -> None:
    headline, sentence = outcome(answer)
    say((f"{headline}. ", "bold yellow"), sentence)
    if answer.guess:
        say()
        _show_claim(answer.guess, answer, "yellow")
        return
    calls = (describe_step(step) for step in answer.steps if step.kind == "tool")
    say((f"Searched: {'; '.join(dict.fromkeys(calls)) or 'nothing'}", "dim"))
    if answer.nearest:
        say("\nThe nearest passages:")
    for hit in answer.nearest:
        say()
        say(hit.snippet, indent="  │ ")
        say(*place(hit), indent="  ")
    if answer.skipped:
        say((f"\n{skipped_note(answer.skipped)}", "yellow"))


def _show_claim(claim: Claim, answer: Answer, style: str, *, is_main: bool = True) -> None:
    say((with_marks(claim), style))
    for remark in filter(None, [answer.calculation, answer.note] if is_main else []):
        say((remark, "dim"))
    wanted = set(tokens(claim.answer)) - function_words(f"{answer.question} {claim.answer}")
    wanted = wanted - set(tokens(answer.question)) or wanted
    citations = in_reading_order(claim.citations)
    for number, c in enumerate(citations[:_CITATIONS], 1):
        spans = [word.span() for word in WORD.finditer(c.quote) if wanted & set(tokens(word[0]))]
        say()
        say(*highlighted(c.quote, spans), indent="  │ ")
        say((f"[{number}] ", "dim") if len(citations) > 1 else "", *place(c), indent="  ")
    if citations[_CITATIONS:]:
        say((f"\nAnd {len(citations) - _CITATIONS} more, which --json lists.", "dim"))
