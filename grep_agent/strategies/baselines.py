"""What `checked` is measured against. None of these checks its answer."""

from collections.abc import Callable, Sequence

from grep_agent import prompts
from grep_agent.answering.case import Case
from grep_agent.answering.gather import Gathered, numbered, present
from grep_agent.answering.led import ask_of
from grep_agent.errors import PromptTooLongError
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.reply import declines, parse
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Manner
from grep_agent.question.record import Question
from grep_agent.records import Finding, Step
from grep_agent.untrusted import for_prompt
from grep_agent.wording import counted
from library.inner import fold

_ONESHOT_PASSAGES = 5
_STUDY_TEMPERATURE = 0.6


def plain(case: Case) -> Finding:
    """The study's agent: the model does all the searching, and plain text ends the run."""
    from grep_agent.tools.study import StudyToolbox  # pydantic is slow to import

    tools = StudyToolbox(case.finder.shelf, case.finder.scope, case.finder.search, case.tools)
    question = for_prompt(case.text)
    conversation = Conversation(
        prompts.PLAIN, question, _study_manner(case), tools.schemas(), prompts.reminder(question)
    )
    return _unchecked(case.inquiry.converse(conversation, tools.run).text)


def whole(case: Case) -> Finding:
    """The study's big-context row: all of the texts in one prompt, which is never shortened."""
    inquiry, books = case.inquiry, case.finder.books
    texts = "\n\n".join(
        "\n".join(
            [f"# {book.outline.title}", *map(book.text, range(book.outline.chapter_starts[-1]))]
        )
        for book in books
    )
    opening = for_prompt(texts) + prompts.reminder(for_prompt(case.text))
    conversation = Conversation(prompts.WHOLE, opening, _study_manner(case), is_whole=True)
    window, budget = inquiry.model.window(), inquiry.budget
    room = window - min(budget.output_tokens, window // 4) if window else budget.prompt_tokens
    if (needed := conversation.tokens()) > (allowed := min(room, budget.prompt_tokens)):
        remedy = (
            "use a larger window" if room < budget.prompt_tokens else "raise --max-prompt-tokens"
        )
        raise PromptTooLongError(
            f"The texts take about {needed:,} tokens, {needed / allowed:.1f} times the {allowed:,} "
            f"that fit; narrow them with --work, or {remedy}."
        )
    inquiry.use(lambda: Step("tool", "read", counted(len(books), "work")))
    return _unchecked(inquiry.converse(conversation, lambda call: Step("tool", call.name, "")).text)


def oneshot(case: Case) -> Finding:
    """The best passages in one prompt, with no loop."""
    hits = case.finder.hits(case.text)[:_ONESHOT_PASSAGES]
    passages = [Passage.of_hit(hit) for hit in hits]
    batch = [Gathered(passage, place, None) for place, passage in enumerate(passages)]
    present(case, case.text, batch, numbered(passages))
    return _read_once(case, passages)


def gold(passage: Passage | None) -> Callable[[Case], Finding]:
    """Hands over the right passage, which tells reading from finding. With none, as `oneshot`."""
    if passage is None:
        return oneshot

    def read_gold(case: Case) -> Finding:
        case.inquiry.use(lambda: Step("tool", "gold", "1 passage", {}, numbered([passage])))
        return _read_once(case, [passage])

    return read_gold


def _study_manner(case: Case) -> Manner:
    """The study's model thinks. A small one would do so for minutes on a CPU, at every turn."""
    return Manner(_STUDY_TEMPERATURE, thinking=case.profile.has_tools)


def _unchecked(reply: str) -> Finding:
    return Finding("declined") if declines(reply) else Finding("answered", reply)


def _read_once(case: Case, passages: Sequence[Passage]) -> Finding:
    reply = ask_of(case, Question(case.text, case.text), passages).text
    if declines(reply):
        return Finding("declined")
    draft = parse(reply)
    ids = {number for part in draft.parts for number in part.ids}
    # The source is only recorded, so that the bench can tell a lookalike from another work.
    holders = [passage for passage in passages if fold(draft.text) in fold(passage.text)]
    cited = [passage for number, passage in enumerate(passages, 1) if number in ids]
    sources = [passage for passage in cited if passage in holders] or holders or cited
    return Finding("answered", draft.text or reply, sources[0].pieces if sources else ())
