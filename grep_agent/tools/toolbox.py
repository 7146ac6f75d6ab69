"""The tools of one question, as the loop and the MCP server both offer them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from types import MethodType

from grep_agent.compute import ComputeError
from grep_agent.errors import AgentError
from grep_agent.evidence.passage import Passage
from grep_agent.model.protocol import Call, Json
from grep_agent.records import Step
from grep_agent.tools import finding, listing, reading, working
from grep_agent.tools.desk import Desk, Result
from grep_agent.tools.schema import CallError, Tool
from grep_agent.tools.search import Search
from grep_agent.untrusted import for_prompt
from library import LibraryError, Shelf

MISTAKES = (CallError, ComputeError, LibraryError)
_USUAL_WINDOW = 36_000
_ROOM_CHARS = (1500, 24_000)


class Toolbox:
    """Nothing outside `works`, if any are named, can be reached. `functions` are the caller's own.

    With a `question`, passages have ids for the answer to cite, and likely hits come first.
    """

    def __init__(
        self,
        shelf: Shelf,
        works: Sequence[str] = (),
        search: Search | None = None,
        functions: Sequence[Callable[..., object]] = (),
        *,
        question: str = "",
        window: int | None = None,
    ) -> None:
        self._desk = Desk(shelf, works, question, room_for(window))
        self._search = search
        self._added = added_tools(functions)
        self.evidence = self._desk.evidence

    def schemas(self) -> list[Json]:
        return [tool.schema() for tool in self._tools.values()]

    def call(self, call: Call) -> Step:
        """Raises one of MISTAKES."""
        if call.arguments is None:
            raise CallError("The call is not valid JSON; write it again.")
        if not (tool := self._tools.get(_key(call.name))):
            names = ", ".join(tool.name for tool in self._tools.values())
            raise CallError(f"There is no such tool; use one of {names}.")
        bound = tool.bind(call.arguments)
        arguments = {name: call.arguments[name] for name in bound.arguments}
        if tool in self._added:
            result = working.call_function(self._desk, tool, bound)
        else:
            result = tool.function(**bound.arguments)
        return Step("tool", tool.name, result.summary, arguments, result.text)

    def run(self, call: Call) -> Step:
        """A mistake comes back as text, so that the model can correct it."""
        try:
            return self.call(call)
        except MISTAKES as error:
            text = for_prompt(f"Error: {error}")
            return Step("tool", call.name, str(error), dict(call.arguments or {}), text)

    def show(self, passages: Iterable[Passage]) -> str:
        """Passages that code found, as a tool would give them. The text is safe in a prompt."""
        return self._desk.show(passages)

    def overview(self) -> str:
        """What the library holds, for the opening prompt."""
        return listing.overview(self._desk)

    def calculation(self, passages: Iterable[Passage]) -> str | None:
        """The queries and sums behind those of the passages that were worked out."""
        return "; ".join(filter(None, map(self._desk.calculations.get, passages))) or None

    @cached_property
    def _tools(self) -> dict[str, Tool]:
        own = (Tool(MethodType(each, self._desk)) for each in self._definitions(self._search))
        return {_key(tool.name): tool for tool in (*own, *self._added)}

    def _definitions(self, search: Search | None) -> Sequence[Callable[..., Result]]:
        return definitions(search)


def definitions(search: Search | None = None) -> list[Callable[..., Result]]:
    """Each takes a `Desk` first."""
    return [
        *(listing.list_works, listing.list_chapters, finding.grep, reading.read),
        *([finding.search_tool(search)] if search else []),
        *(working.query_table, working.calculate),
    ]


def own_schemas(search: Search | None = None) -> list[Json]:
    """They are the same for every library, so none is opened."""
    return [Tool(MethodType(each, object())).schema() for each in definitions(search)]


def added_tools(functions: Sequence[Callable[..., object]]) -> list[Tool]:
    """Raises AgentError for a function that cannot be offered."""
    tools = list(map(Tool, functions))
    taken = {"search", *(_key(each.__name__) for each in definitions())}
    for tool in tools:
        if _key(tool.name) in taken:
            raise AgentError(f"There is already a tool named {tool.name}; rename your function.")
        taken.add(_key(tool.name))
    return tools


def room_for(window: int | None) -> int:
    """The characters in one result: about a tenth of the window, so that several fit."""
    least, most = _ROOM_CHARS
    return max(least, min((window or _USUAL_WINDOW) // 3, most))


def _key(name: str) -> str:
    """Some servers respell the names."""
    return name.lower().replace("_", "").replace("-", "")
