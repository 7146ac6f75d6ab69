"""Describe a plain function to a model, and check the arguments that come back."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from grep_agent.errors import AgentError
from grep_agent.model.protocol import Json
from grep_agent.untrusted import encodable

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


class CallError(AgentError):
    """A mistake in a tool call. The model reads the message, and tries again."""


def describe(function: Callable[..., str]) -> Json:
    """The docstring is the description, and the signature is the schema."""
    parameters = inspect.signature(function).parameters.values()
    schema = {
        "type": "object",
        "properties": {p.name: {"type": _JSON_TYPES[p.annotation]} for p in parameters},
        "required": [p.name for p in parameters if p.default is p.empty],
    }
    description = " ".join((function.__doc__ or "").split())
    return {
        "type": "function",
        "function": {"name": function.__name__, "description": description, "parameters": schema},
    }


def bind(function: Callable[..., str], given: Mapping[str, Any]) -> dict[str, Any]:
    """Drop unknown arguments, and take "3" for 3: models are loose with both."""
    bound = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if given.get(name) not in (None, ""):
            bound[name] = _convert(name, given[name], parameter.annotation)
        elif parameter.default is parameter.empty:
            raise CallError(
                f'{function.__name__} needs "{name}"; call it again with that argument.'
            )
    return bound


def _convert(name: str, value: object, kind: type) -> object:
    text = encodable(str(value))
    if kind is bool and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if kind is int and text.strip().removeprefix("-").removesuffix(".0").isdecimal():
        return int(text.strip().removesuffix(".0")[:12])
    if kind is str and isinstance(value, str | int | float):
        return text
    raise CallError(f'"{name}" must be of type {_JSON_TYPES[kind]}; call the tool again.')
