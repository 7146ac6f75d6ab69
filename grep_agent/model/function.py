"""Any Python callable as the model."""

from collections.abc import Callable, Mapping
from typing import Any

from grep_agent.errors import ModelError
from grep_agent.model.protocol import Json, Reply, Request
from grep_agent.model.wire import read_completion

# Takes OpenAI-style messages and tools, and returns text or an assistant message.
ModelFunction = Callable[[list[Json], list[Json]], str | Mapping[str, Any]]


class FunctionModel:
    """Token counts are estimated, since a function reports none."""

    def __init__(self, function: ModelFunction) -> None:
        self._function = function

    def name(self) -> str:
        return getattr(self._function, "__name__", "function")

    def window(self) -> int | None:
        return None

    def is_small(self) -> bool:
        return False

    def complete(self, request: Request) -> Reply:
        result = self._function([dict(each) for each in request.messages], list(request.tools))
        message = {"content": result} if isinstance(result, str) else result
        try:
            return read_completion({"choices": [{"message": message}]}, request)
        except (LookupError, TypeError, AttributeError):
            raise ModelError(
                f"The model function returned {result!r:.80}; return text or an assistant message."
            ) from None
