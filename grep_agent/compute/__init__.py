"""Exact answers from tables and sums. A model writes the query; no code of its own is run."""

from grep_agent.errors import AgentError


class ComputeError(AgentError):
    """A query or a formula that cannot be used. The message tells its writer how to mend it."""
