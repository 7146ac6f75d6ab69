"""Read a chat completion in any server's dialect, and write tool calls for limited templates."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grep_agent.model.leaked import leaked_calls, parse_arguments
from grep_agent.model.protocol import Call, Json, Reply, Request, estimate_tokens
from grep_agent.untrusted import encodable

HOW_TO_CALL = 'To use a tool, write <tool_call>{"name": ..., "arguments": {...}}</tool_call>'
_THINKING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)


@dataclass(frozen=True)
class SignedCall(Call):
    """A call with the server's own notes on it, which must go back with its result."""

    extra_content: Json


def read_completion(body: Any, request: Request) -> Reply:
    """Raises LookupError, TypeError or AttributeError if `body` is not a completion."""
    choice = body["choices"][0]
    message = choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    text = encodable(_THINKING.sub("", content)).strip()
    calls = _calls(message.get("tool_calls") or ())
    if request.tools and not calls:
        calls = leaked_calls(text, [tool["function"]["name"] for tool in request.tools])
    usage, timings = body.get("usage") or {}, body.get("timings") or {}
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    read = usage.get("prompt_tokens") or estimate_tokens([request.messages, request.tools])
    if "prompt_n" in timings:
        cached = timings.get("cache_n", cached)
        read = timings["prompt_n"] + (cached or 0)
    return Reply(
        text="" if calls else text,
        calls=calls,
        cut_off=choice.get("finish_reason") == "length",
        odds=_first_token_odds(choice),
        tokens_read=int(read),
        tokens_cached=int(cached or 0),
        tokens_written=int(usage.get("completion_tokens") or estimate_tokens(content)),
        written=tuple(
            (token["token"], math.exp(token["logprob"]))
            for token in (choice.get("logprobs") or {}).get("content") or ()
            if token.get("logprob") is not None
        ),
    )


def _calls(entries: Sequence[Json]) -> tuple[Call, ...]:
    # Only the first of several is signed, but each goes back in a message of its own.
    extra = next(filter(None, (entry.get("extra_content") for entry in entries)), None)
    functions = (entry["function"] for entry in entries)
    calls = ((str(each.get("name")), parse_arguments(each.get("arguments"))) for each in functions)
    return tuple(SignedCall(*call, extra) if extra else Call(*call) for call in calls)


def _first_token_odds(choice: Json) -> tuple[tuple[str, float], ...]:
    for token in (choice.get("logprobs") or {}).get("content") or ():
        if token["token"].strip():
            rivals = token.get("top_logprobs") or ()
            return tuple((rival["token"], math.exp(rival["logprob"])) for rival in rivals)
    return ()


def error_message(text: str) -> str:
    """From `{"error": {...}}`, `{"error": "..."}`, a list of them, or plain text."""
    try:
        body = json.loads(text)
        body = body[0] if isinstance(body, list) and body else body
        error = body.get("error", body)
        if isinstance(error, dict):
            error = f"{error.get('message') or error.get('detail') or error}"
    except (ValueError, AttributeError):
        error = text
    return " ".join(str(error).split())[:300].rstrip(".")


def with_calls_as_text(messages: Sequence[Json]) -> list[Json]:
    """For chat templates, such as SmolLM3's, that show a message's content and nothing else."""
    rewritten = []
    for message in messages:
        calls = [
            f'<tool_call>\n{{"name": "{call["name"]}", "arguments": {call["arguments"]}}}'
            "\n</tool_call>"
            for call in (entry["function"] for entry in message.get("tool_calls", ()))
        ]
        role = "user" if message["role"] == "tool" else message["role"]
        rewritten.append({"role": role, "content": "\n".join(calls) or message["content"]})
    return rewritten


def with_tools_as_text(messages: Sequence[Json], tools: Sequence[Json]) -> list[Json]:
    """For chat templates that leave the tools out."""
    listed = "\n".join(json.dumps(tool["function"], ensure_ascii=False) for tool in tools)
    return with_instruction(messages, f"Tools:\n{listed}\n{HOW_TO_CALL}")


def with_instruction(messages: Sequence[Json], instruction: str) -> list[Json]:
    system, *rest = messages
    return [{**system, "content": f"{system['content']}\n\n{instruction}"}, *rest]


def without_system_role(messages: Sequence[Json]) -> list[Json]:
    """For chat templates that know only a user and an assistant, taking turns."""
    turns: list[Json] = []
    for message in messages:
        role = "user" if message["role"] == "system" else message["role"]
        if role == "user" and turns and turns[-1]["role"] == "user":
            turns[-1]["content"] += f"\n\n{message['content']}"
        else:
            turns.append({**message, "role": role})
    return turns
