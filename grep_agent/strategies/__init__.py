"""The ways to put a question through the loop."""

from collections.abc import Callable

from grep_agent.answering.case import Case
from grep_agent.answering.pipeline import checked
from grep_agent.errors import AgentError
from grep_agent.records import Finding
from grep_agent.strategies.baselines import gold, oneshot, plain, whole

Strategy = Callable[[Case], Finding]
STRATEGIES: dict[str, Strategy] = {each.__name__: each for each in (checked, plain, oneshot, whole)}

__all__ = ["STRATEGIES", "Strategy", "gold", "named_strategy"]


def named_strategy(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise AgentError(f'There is no strategy "{name}"; choose from {", ".join(STRATEGIES)}.')
    return STRATEGIES[name]
