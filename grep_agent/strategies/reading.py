"""Short tasks for the model, each in a conversation of its own and without tools."""

from collections.abc import Sequence

from grep_agent import prompts
from grep_agent.loop import Inquiry
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Json, Manner, Reply
from grep_agent.untrusted import for_prompt

_TEMPERATURE = 0.1  # the likeliest answer is the best, but a bench's repeats must be samples
_ANSWER_TOKENS = 48
_PROSE_TOKENS = 160


def do_task(inquiry: Inquiry, task: Sequence[Json], text: str, max_tokens: int) -> Reply:
    """`text` must be safe for a prompt already."""
    manner = Manner(_TEMPERATURE, max_tokens, odds=True)
    return inquiry.converse(Conversation(task, text, manner))


def read_passages(
    inquiry: Inquiry, task: Sequence[Json], passages: str, warning: str = ""
) -> Reply:
    text = prompts.framed(for_prompt(inquiry.question), passages or prompts.NO_PASSAGE) + warning
    return do_task(inquiry, task, text, _ANSWER_TOKENS if task is prompts.READ else _PROSE_TOKENS)
