"""What `checked` is measured against. None of these checks its answer."""

from collections.abc import Callable, Sequence

from grep_agent import prompts
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.reply import declines, parse
from grep_agent.loop import Inquiry
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Manner
from grep_agent.records import Finding
from grep_agent.strategies.leads import present
from grep_agent.strategies.reading import read_passages
from grep_agent.untrusted import for_prompt
from library.fold import fold

_ONESHOT_PASSAGES = 5
_PLAIN_TEMPERATURE = 0.6


def plain(inquiry: Inquiry) -> Finding:
    """The study's agent: the model does all the searching, and plain text ends the run."""
    question = for_prompt(inquiry.question)
    # The study's model thinks. A small one would do so for minutes on a CPU, at every turn.
    manner = Manner(_PLAIN_TEMPERATURE, thinking=not inquiry.model.is_small())
    tools = inquiry.tools.schemas()
    conversation = Conversation(prompts.PLAIN, question, manner, tools, prompts.reminder(question))
    reply = inquiry.converse(conversation).text
    return Finding("declined") if declines(reply) else Finding("answered", reply)


def oneshot(inquiry: Inquiry) -> Finding:
    """The best passages in one prompt, with no loop."""
    hits = inquiry.tools.best(inquiry.question, _ONESHOT_PASSAGES).hits
    return _read_once(inquiry, inquiry.tools.finder, [Passage.of_hit(hit) for hit in hits])


def gold(passage: Passage | None) -> Callable[[Inquiry], Finding]:
    """Hands over the right passage, which tells reading from finding. With none, as `oneshot`."""
    if passage is None:
        return oneshot
    return lambda inquiry: _read_once(inquiry, "gold", [passage])


def _read_once(inquiry: Inquiry, source: str, passages: Sequence[Passage]) -> Finding:
    shown = present(inquiry, source, inquiry.question, passages)
    reply = read_passages(inquiry, prompts.READ, shown).text
    if declines(reply):
        return Finding("declined")
    draft = parse(reply)
    # The source is only recorded, so that the bench can tell a lookalike from another work.
    holders = [passage for passage in passages if fold(draft.text) in fold(passage.text)]
    cited = [passage for number, passage in enumerate(passages, 1) if number in draft.ids]
    sources = [passage for passage in cited if passage in holders] or holders or cited
    return Finding("answered", draft.text or reply, sources[0].pieces if sources else ())
