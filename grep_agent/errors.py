"""The agent's errors. Each message gives the cause and the remedy."""

from typing import Literal


class AgentError(Exception):
    """The base of every error that grep_agent raises."""


class ModelError(AgentError):
    """The model could not be had, reached or understood."""


class PromptTooLongError(ModelError):
    """The server refused the prompt, or dropped a part of it."""


class OutputSpentError(ModelError):
    """The model used its whole output allowance and gave no reply."""


class DeadlineError(AgentError):
    """The question's time ran out while the model was working."""


class BudgetSpentError(AgentError):
    """The question may make no more tool calls, or its prompt no longer fits."""

    def __init__(self, stop: Literal["calls", "tokens"]) -> None:
        self.stop = stop


class CancelledError(AgentError):
    """The caller stopped the question."""


class DownloadError(AgentError):
    """A file could not be fetched, or is not the file that was expected."""


class BenchError(AgentError):
    """A question file, a library or a run folder that the bench cannot use."""
