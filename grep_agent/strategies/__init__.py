"""The ways to put a question through the loop."""

from collections.abc import Callable

from grep_agent.loop import Inquiry
from grep_agent.records import Finding
from grep_agent.strategies.baselines import gold, oneshot, plain
from grep_agent.strategies.checked import checked
from grep_agent.strategies.followup import following

Strategy = Callable[[Inquiry], Finding]
STRATEGIES: dict[str, Strategy] = {"checked": checked, "plain": plain, "oneshot": oneshot}

__all__ = ["STRATEGIES", "Strategy", "following", "gold"]
