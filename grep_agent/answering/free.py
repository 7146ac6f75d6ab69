"""Let a capable model explore: one conversation, with the tools at hand."""

from dataclasses import replace

from grep_agent import prompts
from grep_agent.answering.case import Candidate, Case, Outcome, best_of
from grep_agent.answering.gather import batches, gather, present
from grep_agent.answering.verify import Verifier
from grep_agent.evidence.ground import Refusal
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Manner
from grep_agent.question.record import Question
from grep_agent.untrusted import for_prompt

_TRIES = 3
_TEMPERATURE = 0.2


def explore(case: Case, question: Question) -> Outcome:
    """The model starts from code's best passages, and gets another try after each refusal."""
    from grep_agent.tools.toolbox import Toolbox  # pydantic is slow to import

    inquiry, finder, asked = case.inquiry, case.finder, for_prompt(question.text)
    window = inquiry.model.window()
    tools = Toolbox(
        finder.shelf,
        finder.scope,
        finder.search,
        case.tools,
        question=question.text,
        window=window and min(window, inquiry.budget.prompt_tokens),
    )
    gathered = gather(case, question)
    verifier = Verifier(case, question, gathered)
    shown = (
        present(case, question.query, batch, tools.show(g.passage for g in batch))
        for batch in batches(case, gathered)
    )
    passages = f"{tools.overview()}\n\n{next(shown) or prompts.NO_PASSAGE}"
    opening, reminder = prompts.framed(asked, passages, "open"), prompts.reminder(asked, "open")
    conversation = Conversation(
        prompts.EXPLORE, opening, Manner(_TEMPERATURE), tools.schemas(), reminder
    )
    best: Outcome = None
    refused = None
    for _ in range(_TRIES):
        reply = inquiry.converse(conversation, tools.run)
        attempt = reply.text, inquiry.usage.tool_calls
        if attempt == refused:  # it has neither read more nor changed a word
            break
        outcome = verifier.verify(reply, tools.evidence.passages, tools.evidence.facts)
        best = best_of(best, outcome)
        if isinstance(outcome, Refusal):
            refused = attempt
            nudge = prompts.TRY_AGAIN.format(problem=for_prompt(outcome.problem))
        elif (
            not case.is_sure(outcome)
            and inquiry.usage.tool_calls == 1
            and (more := next(shown, ""))
        ):
            nudge = prompts.MORE_PASSAGES + more  # it made no search of its own
        else:
            break
        conversation.add("user", nudge + conversation.reminder)
    if isinstance(best, Candidate):
        return replace(best, calculation=tools.calculation(best.passages))
    return best
