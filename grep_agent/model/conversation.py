"""The messages of one question, kept inside the model's window."""

import json
from collections.abc import Sequence

from grep_agent import prompts
from grep_agent.model.protocol import Call, Json, Manner, estimate_tokens
from grep_agent.model.wire import SignedCall
from grep_agent.untrusted import encodable

_KEPT_CHARS = 300
_LEAST_SHARE = 0.5  # of our estimate, that any tokenizer counts
_SMALLEST_WINDOW = 1200


class Conversation:
    """It only grows, so that the server's prefix cache holds, until it has to be shortened.

    `reminder` closes each tool result. It repeats the question, which a model loses sight of
    after a long result, and which some servers drop in silence with the oldest messages.
    """

    def __init__(
        self,
        prefix: Sequence[Json],
        opening: str,
        manner: Manner,
        tools: Sequence[Json] = (),
        reminder: str = "",
        *,
        is_whole: bool = False,
    ) -> None:
        self._is_whole = is_whole  # then it is never shortened
        self.messages: list[Json] = [*prefix, {"role": "user", "content": opening}]
        self.manner = manner
        self.tools = tools
        self.reminder = reminder
        self.window: int | None = None  # as learnt from a prompt that was cut
        self.prefix_length = len(prefix)
        self._calls = 0
        self._correction = 0  # what the server counted, less what we estimated

    def add(self, role: str, content: str) -> None:
        """Some servers refuse a user's turn after a tool's result, so it goes inside that."""
        last = self.messages[-1]
        if role == "user" and last["role"] == "tool":
            said = last["content"]
            said = said.removesuffix(self.reminder) if content.endswith(self.reminder) else said
            self.messages[-1] = {**last, "content": f"{said}\n\n{content}"}
        else:
            self.messages.append({"role": role, "content": content})

    def add_call(self, call: Call, result: str) -> None:
        """One call a message, with valid JSON: some templates fail on anything else."""
        self._calls += 1
        call_id = f"call{self._calls:05}"  # Mistral's template wants nine letters or digits
        arguments = encodable(json.dumps(call.arguments or {}, ensure_ascii=False, default=str))
        function = {"name": call.name or "unknown", "arguments": arguments}
        entry = {"id": call_id, "type": "function", "function": function}
        if isinstance(call, SignedCall):
            entry["extra_content"] = call.extra_content
        self.messages.append({"role": "assistant", "content": "", "tool_calls": [entry]})
        self.messages.append({"role": "tool", "tool_call_id": call_id, "content": result})

    def tokens(self) -> int:
        return estimate_tokens([self.messages, self.tools]) + self._correction

    def was_cut(self, counted: int) -> bool:
        """Take in the server's count of the prompt, and tell whether it is too low to be all."""
        estimated = estimate_tokens([self.messages, self.tools])
        is_whole = counted > estimated * _LEAST_SHARE
        self._correction = counted - estimated if is_whole else 0
        return not is_whole and counted >= _SMALLEST_WINDOW and self.window is None

    def shorten_to(self, tokens: int) -> bool:
        """Cut old tool results, then old turns, then the newest text. The question stays."""
        if self._is_whole:
            return self.tokens() <= tokens
        first = self.prefix_length + 1
        for message in self.messages[first:-1]:
            if self.tokens() > tokens and message["role"] != "assistant":
                _shorten(message, _KEPT_CHARS)
        while self.tokens() > tokens and len(self.messages) > first + 3:
            del self.messages[first]
            while self.messages[first]["role"] != "assistant" and len(self.messages) > first + 1:
                del self.messages[first]
        for message in (self.messages[self.prefix_length], self.messages[-1]):
            while self.tokens() > tokens and _shorten(message, len(message["content"]) * 3 // 4):
                pass
        return self.tokens() <= tokens


def _shorten(message: Json, length: int) -> bool:
    """Cut the text above the question, which closes a message if it is there at all."""
    body, label, question = f"\n\n{message['content']}".rpartition(f"\n\n{prompts.QUESTION_LABEL}")
    if not label:
        body, question = question, ""
    body = body.removeprefix("\n\n")
    length = max(length - len(question), _KEPT_CHARS)
    if len(body) <= length + len(prompts.SHORTENED):
        return False
    message["content"] = f"{body[:length]}{prompts.SHORTENED}{label}{question}"
    return True
