"""What the loop needs of a model."""

import json
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """A tool call. `arguments` is None when the model's were not a JSON object."""

    name: str
    arguments: Mapping[str, Any] | None


@dataclass(frozen=True)
class Manner:
    """How to reply. With no `max_tokens`, the loop allows all that the budget does."""

    temperature: float = 0.0
    max_tokens: int | None = None
    thinking: bool = False
    odds: bool = False


@dataclass(frozen=True)
class Request:
    """`messages` and `tools` are in OpenAI's form. `deadline` is on the monotonic clock.

    The first `prefix_length` messages are the same for every question. Once `cancel` is set,
    the model raises CancelledError.
    """

    messages: Sequence[Json]
    tools: Sequence[Json] = ()
    manner: Manner = Manner()
    seed: int | None = None
    deadline: float | None = None
    prefix_length: int = 0
    cancel: threading.Event | None = None


@dataclass(frozen=True)
class Reply:
    """`odds` are the probabilities of the likeliest first tokens, and `written` has each token of
    the reply with its own. Both are empty unless they were asked for and given.
    """

    text: str
    calls: tuple[Call, ...] = ()
    cut_off: bool = False
    odds: tuple[tuple[str, float], ...] = ()
    tokens_read: int = 0
    tokens_cached: int = 0
    tokens_written: int = 0
    written: tuple[tuple[str, float], ...] = ()


class Model(Protocol):
    """A server, or a function that stands in for one."""

    def name(self) -> str: ...

    def window(self) -> int | None:
        """How many tokens fit in a prompt and its reply, if that is known."""

    def is_small(self) -> bool:
        """Whether it is known to have only a few billion parameters."""

    def complete(self, request: Request) -> Reply: ...


def estimate_tokens(content: object) -> int:
    """On the high side for Latin scripts, and about right for the others."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return round(len(text.encode(errors="replace")) / 3.3)
