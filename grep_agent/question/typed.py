"""Take in a question as it was typed."""

from grep_agent.errors import AgentError
from grep_agent.untrusted import encodable
from library.inner import words

MAX_QUESTION_CHARS = 2000


def as_typed(question: str) -> str:
    """On one line, or an error if it cannot be asked."""
    if len(question) > MAX_QUESTION_CHARS:
        raise AgentError(f"The question is over {MAX_QUESTION_CHARS} characters; shorten it.")
    if not words(encodable(question)):
        raise AgentError("The question is empty; put it in words.")
    return " ".join(encodable(question).split())
