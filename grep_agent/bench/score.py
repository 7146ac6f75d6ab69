"""Grade one answer against the accepted names and numbers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Literal

from grep_agent.bench.polarity import polarity
from grep_agent.bench.questions import Question
from grep_agent.languages.numbers import all_in_digits, tokens
from grep_agent.model.protocol import Json

MAX_ANSWER_WORDS = 25
MAX_LIST_WORDS = 80
FAILURES = (
    "named both",
    "from memory",
    "lookalike",
    "other wrong value",
    "part missing",
    "the opposite",
    "neither yes nor no",
    "pasted passage",
    "right guess",
    "wrong guess",
    "yes or no declined",
    "seen but declined",
    "never seen",
    "budget spent",
    "output spent",
)
MARKS = {"correct": "✓", "wrong": "✗", "not_found": "–", "error": "!"}
_ARTICLES = frozenset(["le", "la", "les", "l", "un", "une", "des", "the", "a", "an"])
_IDLE_ZEROS = re.compile(r"\.0+$|(\.\d*[1-9])0+$")

Verdict = Literal["correct", "wrong", "not_found", "error"]


@dataclass(frozen=True)
class Score:
    """`seen` is whether an accepted answer stood in a tool result."""

    verdict: Verdict
    seen: bool
    failure: str | None = None


def score(question: Question, result: Json, is_in_prompt: bool = False) -> Score:
    """`result` is an answer as `ask --json` gives it. A guess counts as not found.

    `is_in_prompt` says that the model was given the answer's passage other than by a tool.
    """
    shown = [step["text"] for step in result["steps"] if step["kind"] == "tool"]
    parts_seen = (any(names(text, part) for text in shown) for part in question.parts)
    seen = is_in_prompt or (not question.yes_or_no and all(parts_seen))
    stop, guess = result["stop"], result.get("guess")
    if stop == "output":  # the model's own failure: asking again until it passes would flatter it
        return Score("not_found", seen, "output spent")
    if result["status"] == "error":
        return Score("error", seen)
    if result["status"] == "not_found":
        if not question.answers:
            return Score("correct", seen)
        if guess:
            failure = "wrong guess" if fault_of(question, guess["answer"]) else "right guess"
        elif stop in ("calls", "tokens", "time"):
            failure = "budget spent"
        elif question.yes_or_no:
            failure = "yes or no declined"
        else:
            failure = "seen but declined" if seen else "never seen"
        return Score("not_found", seen, failure)
    fault = fault_of(question, result["answer"])
    cited = {citation["file"] for citation in result["citations"]}
    if fault == "other wrong value" and question.file and cited and question.file not in cited:
        fault = "lookalike"
    return Score("wrong" if fault else "correct", seen, fault)


def fault_of(question: Question, answer: str) -> str | None:
    """Which kind of wrong answer this is, or None if it is right."""
    if wanted := question.yes_or_no:
        said = polarity(answer)
        return None if said == wanted else "the opposite" if said else "neither yes nor no"
    named = [names(answer, part) for part in question.parts]
    if names(answer, question.original, outside=chain(*question.parts)):
        return "named both" if all(named) else "from memory"
    if not all(named):
        return "part missing" if any(named) else "other wrong value"
    is_long = len(answer.split()) > (MAX_LIST_WORDS if question.all else MAX_ANSWER_WORDS)
    return "pasted passage" if is_long else None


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
    words = [_IDLE_ZEROS.sub(r"\1", word) for word in tokens(all_in_digits(text))]
    return f" {' '.join([word for word in words if word not in _ARTICLES] or words)} "
