"""What a request can do without, when a server refuses it."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from grep_agent.model import wire
from grep_agent.model.protocol import Json

_BAD_REQUEST = (400, 422)
_MAY_BE_ABOUT_A_FIELD = (*_BAD_REQUEST, 403, 404)


@dataclass(frozen=True)
class Concession:
    """`hint` matches a refusal that seems to be about it."""

    hint: str
    apply: Callable[[Json], Json]


def _without(*fields: str) -> Callable[[Json], Json]:
    return lambda body: {name: value for name, value in body.items() if name not in fields}


def _with_newer_limit(body: Json) -> Json:
    return {name.replace("max_tokens", "max_completion_tokens"): v for name, v in body.items()}


def _with_tools_as_text(body: Json) -> Json:
    messages = wire.with_calls_as_text(body["messages"])
    if tools := body.get("tools"):
        messages = wire.with_tools_as_text(messages, tools)
    return {**_without("tools")(body), "messages": messages}


def _without_system_role(body: Json) -> Json:
    return {**body, "messages": wire.without_system_role(body["messages"])}


TOOLS_AS_TEXT = Concession(r"tool|function|--jinja", _with_tools_as_text)
# The least missed come first.
_CONCESSIONS = (
    Concession(r"chat_template|enable_thinking", _without("chat_template_kwargs")),
    Concession(r"reasoning|thinking", _without("reasoning_effort")),
    Concession(r"\bseed", _without("seed")),
    Concession(r"log.?prob", _without("logprobs", "top_logprobs")),
    Concession(r"temperature", _without("temperature")),
    TOOLS_AS_TEXT,
    Concession(r"system (role|message|prompt)|alternate", _without_system_role),
    # Last, as a server that ignores the newer name would have no limit at all.
    Concession(r"max_(completion_)?tokens", _with_newer_limit),
)


def conceded(body: Json, concessions: Collection[Concession]) -> Json:
    for concession in _CONCESSIONS:
        if concession in concessions:
            body = concession.apply(body)
    return body


def next_concession(refused: Json, status: int, complaint: str) -> Concession | None:
    """What the complaint hints at, or else whatever is least missed. None if nothing can help."""
    is_from_template = status == 500 and re.search(r"(?i)jinja|template|roles?\b", complaint)
    if status not in _MAY_BE_ABOUT_A_FIELD and not is_from_template:
        return None
    possible = [each for each in _CONCESSIONS if each.apply(refused) != refused]
    hinted = [each for each in possible if re.search(each.hint, complaint, re.IGNORECASE)]
    return next(iter(hinted or (possible if status in _BAD_REQUEST else ())), None)
