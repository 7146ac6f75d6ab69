"""What goes into a question and what comes out of it."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass, field
from typing import Any, Literal

from library import Hit, Skipped

Status = Literal["answered", "not_found", "error"]
Stop = Literal[
    "answered", "declined", "unsupported", "calls", "tokens", "time", "output", "error", "cancelled"
]
# What is being done, how much of it is done, and of how much.
Progress = Callable[[str, int, int], None]


def no_progress(task: str, done: int, total: int) -> None:
    """For callers that show nothing."""


@dataclass(frozen=True, kw_only=True)
class Budget:
    """The limits of one question. Both token limits apply to each call of the model."""

    tool_calls: int = 25
    prompt_tokens: int = 60_000
    output_tokens: int = 4096
    seconds: float | None = 480  # a slow CPU spends half of it on its first question's examples


@dataclass(frozen=True)
class Citation:
    """`quote` is copied from the file, from within this one paragraph.

    `supports` is the sentence of the answer that it backs.
    """

    work: str
    title: str
    file: str
    chapter: int
    paragraph: int
    quote: str
    line: int | None = None
    page: int | None = None
    supports: str = ""
    section: tuple[str, ...] = ()
    place: str | None = None
    ocr: bool = False


@dataclass(frozen=True)
class Step:
    """A tool call, a reply of the model, or a check. `text` is all that was shown or said."""

    kind: Literal["tool", "model", "check"]
    name: str
    summary: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    text: str = ""


@dataclass(frozen=True)
class Usage:
    """`tokens_read` adds up the prompts of all calls; the server reused `tokens_cached` of them."""

    tool_calls: int = 0
    tokens_read: int = 0
    tokens_cached: int = 0
    tokens_written: int = 0
    seconds: float = 0.0
    model_seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, astuple(self), astuple(other)))


@dataclass(frozen=True)
class Claim:
    """An answer and the passages that state it."""

    answer: str
    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class Finding:
    """What a strategy comes back with."""

    stop: Stop
    answer: str | None = None
    citations: tuple[Citation, ...] = ()
    rival: Claim | None = None
    confidence: float | None = None
    guess: Claim | None = None
    calculation: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Answer:
    """The outcome of a question.

    `stop` says why it ended, and `rival` is what another work says, when works disagree.
    `guess` is a grounded candidate that was not sure enough, and `confidence` is for `answer`, or
    else for `guess`. `nearest` has the best passages whenever the status is "not_found".
    `calculation` is the formula or query that code worked out, and `note` says how much was read
    for a summary.
    """

    question: str
    status: Status
    stop: Stop
    answer: str | None = None
    citations: tuple[Citation, ...] = ()
    rival: Claim | None = None
    steps: tuple[Step, ...] = ()
    usage: Usage = Usage()
    skipped: tuple[Skipped, ...] = ()
    error: str | None = None
    confidence: float | None = None
    guess: Claim | None = None
    nearest: tuple[Hit, ...] = ()
    calculation: str | None = None
    note: str | None = None
