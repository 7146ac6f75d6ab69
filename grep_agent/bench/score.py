"""Grade one answer against the accepted names and numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from grep_agent.bench.questions import Question
from grep_agent.languages.numbers import all_in_digits, tokens
from grep_agent.model.protocol import Json

MAX_ANSWER_WORDS = 25
FAILURES = (
    "named both",
    "from memory",
    "lookalike",
    "other wrong value",
    "pasted passage",
    "seen but declined",
    "never seen",
    "budget spent",
    "output spent",
)
_ARTICLES = frozenset(["le", "la", "les", "l", "un", "une", "des", "the", "a", "an"])

Verdict = Literal["correct", "wrong", "not_found", "error"]


@dataclass(frozen=True)
class Score:
    """`seen` is whether an accepted answer stood in a tool result."""

    verdict: Verdict
    seen: bool
    failure: str | None = None


def score(question: Question, result: Json) -> Score:
    """`result` is an answer as `ask --json` gives it."""
    shown = (step["text"] for step in result["steps"] if step["kind"] == "tool")
    seen = any(names(text, question.answers) for text in shown)
    stop, answer = result["stop"], result["answer"]
    if stop == "output":  # the model's own failure: asking again until it passes would flatter it
        return Score("not_found", seen, "output spent")
    if result["status"] == "error":
        return Score("error", seen)
    if result["status"] == "not_found":
        if not question.answers:
            return Score("correct", seen)
        if stop in ("calls", "tokens", "time"):
            return Score("not_found", seen, "budget spent")
        return Score("not_found", seen, "seen but declined" if seen else "never seen")
    is_right = names(answer, question.answers)
    if names(answer, question.original, outside=question.answers):
        return Score("wrong", seen, "named both" if is_right else "from memory")
    if is_right and len(answer.split()) > MAX_ANSWER_WORDS:
        return Score("wrong", seen, "pasted passage")
    if is_right:
        return Score("correct", seen)
    cited = {citation["file"] for citation in result["citations"]}
    is_elsewhere = question.file and cited and question.file not in cited
    return Score("wrong", seen, "lookalike" if is_elsewhere else "other wrong value")


def names(text: str, values: Iterable[str], outside: Iterable[str] = ()) -> bool:
    """Whether `text` has one of `values` whole, and not just as a part of one of `outside`."""
    normal = _normal(text)
    wanted = [form for form in map(_normal, values) if form.strip()]
    for longer in map(_normal, outside):
        if any(value in longer for value in wanted):
            normal = normal.replace(longer, " | ")
    return any(value in normal for value in wanted)


@lru_cache(maxsize=4096)
def _normal(text: str) -> str:
    """Number words become digits, so that "deux mille" is not found in "deux mille cent"."""
    words = tokens(all_in_digits(text))
    return f" {' '.join([word for word in words if word not in _ARTICLES] or words)} "
