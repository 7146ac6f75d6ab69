"""Recover tool calls that a server left in the text of a reply."""

import ast
import json
import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from grep_agent.model.protocol import Call

_MARK = r"<\|?tool_call\|?>|\[TOOL_CALLS\]|\[TOOL_REQUEST\]"
_OPENING = re.compile(rf"{_MARK}|<\|python_tag\|>|```\w*|\A")
# A server drops a mark that is a special token, and then only the list of calls is left.
_BARE_LIST = re.compile(r"(?=\[\s*\{)")
_XML_CALL = re.compile(r"<function=(\w+)>(.*?)</function>", re.DOTALL)
_XML_ARGUMENT = re.compile(r"<parameter=(\w+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_MISTRAL_CALL = re.compile(r"\[TOOL_CALLS\](\w+)\[ARGS\]")
_MARKED = re.compile(rf"{_MARK}|<function=")


def leaked_calls(text: str, names: Collection[str]) -> tuple[Call, ...]:
    """The calls in `text`. One that is marked as a call but does not parse has no arguments."""
    marked = _MARKED.search(text)
    listed_calls = partial(_json_calls, openings=_BARE_LIST)
    for parse in (_xml_calls, _mistral_calls, _json_calls, _pythonic_calls, listed_calls):
        if calls := tuple(call for call in parse(text) if marked or call.name in names):
            return calls
    return (Call("", None),) if marked else ()


def parse_arguments(arguments: object) -> dict[str, Any] | None:
    if isinstance(arguments, str):
        arguments = _json_at(arguments) if arguments.strip() else {}
    return {} if arguments is None else arguments if isinstance(arguments, dict) else None


def _json_at(text: str, start: int = 0) -> object:
    """The JSON value that starts there, or False."""
    source = text[start:].lstrip()
    # Models forget to double the backslashes of a regular expression.
    for attempt in (source, re.sub(r'\\(["\\])|\\', lambda m: m[0] if m[1] else r"\\", source)):
        try:
            return json.JSONDecoder(strict=False).raw_decode(attempt)[0]
        except (ValueError, RecursionError):
            continue
    try:  # SmolLM3's template shows it the tools as Python literals, and it answers in kind
        return ast.literal_eval(source[: source.rfind("}") + 1])
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return False


def _xml_calls(text: str) -> Iterator[Call]:
    for name, body in _XML_CALL.findall(text):
        yield Call(name, dict(_XML_ARGUMENT.findall(body)))


def _mistral_calls(text: str) -> Iterator[Call]:
    for match in _MISTRAL_CALL.finditer(text):
        yield Call(match[1], parse_arguments(_json_at(text, match.end())))


def _json_calls(text: str, openings: re.Pattern[str] = _OPENING) -> Iterator[Call]:
    for opening in openings.finditer(text):
        value = _json_at(text, opening.end())
        for item in value if isinstance(value, list) else [value]:
            call = item.get("function", item) if isinstance(item, dict) else None
            if isinstance(call, dict) and isinstance(call.get("name"), str):
                arguments = call.get("arguments", call.get("parameters"))
                yield Call(call["name"], parse_arguments(arguments))


def _pythonic_calls(text: str) -> list[Call]:
    source = re.sub(r"</?tool_call>|```\w*", "", text).strip()
    try:
        body = ast.parse(source, mode="eval").body
        return [
            Call(node.func.id, {str(k.arg): ast.literal_eval(k.value) for k in node.keywords})
            for node in (body.elts if isinstance(body, ast.List) else [body])
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        ]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return []
