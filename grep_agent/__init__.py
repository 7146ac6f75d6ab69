"""Ask a folder of texts a question. The names listed here, and in `library`, are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grep_agent.api import ask
    from grep_agent.errors import AgentError
    from grep_agent.records import Answer, Budget, Citation, Claim, Step, Usage
    from grep_agent.session import Session

__all__ = ["AgentError", "Answer", "Budget", "Citation", "Claim", "Session", "Step", "Usage", "ask"]
_HOMES = {"ask": "api", "AgentError": "errors", "Session": "session"}


def __getattr__(name: str) -> object:
    """Import on first use, so that `grep-agent grep` does not pay for the agent."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'records')}"), name)
