"""What a server tells of its model. The OpenAI API has no place for it, so each has its own."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from grep_agent.model.protocol import Json

_OLLAMA_SMALLEST_WINDOW = 4096
_SMALL_PARAMETERS = 3.9e9
_SIZE = re.compile(r"(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?) ?([bm])(?![a-z])")
_SMALL_FAMILIES = re.compile(r"smollm|tinyllama")
_CALL_HIDING_FAMILIES = re.compile(r"smollm3|granite-?3")
_JINJA_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_JINJA_TAG = re.compile(rf"\{{[{{%](?:{_JINJA_STRING}|(?![}}%]\}}).)*+", re.DOTALL)


def entries(page: Any, key: str) -> list[Json] | None:
    found = page.get(key) if isinstance(page, dict) else None
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else None


class Served:
    """`get` gives the JSON at a path, or None. A page that cannot change is asked for once."""

    def __init__(self, name: str, listing: Sequence[Json], get: Callable[[str], Any]) -> None:
        self._name = name
        self._listed = next((entry for entry in listing if entry.get("id") == name), {})
        self._get = get
        self._pages: dict[str, Any] = {}
        self._window: int | None = None

    def hides_calls(self) -> bool:
        """Whether the chat template leaves the model's earlier tool calls out of its prompt."""
        if template := self._template():
            return "tool_calls" not in template
        return bool(_CALL_HIDING_FAMILIES.search(self._name.lower()))

    def hides_tools(self) -> bool:
        """Whether the chat template never reads the variable, whatever its prose says of tools."""
        template = self._template()
        code = re.sub(_JINJA_STRING, "", " ".join(_JINJA_TAG.findall(template)), flags=re.DOTALL)
        return bool(template) and not re.search(r"\btools\b", code)

    def is_ollama(self) -> bool:
        return entries(self._page("/api/ps"), "models") is not None

    def window(self) -> int | None:
        """Asked anew until it is known, as some servers tell it only once the model is loaded."""
        self._window = self._window or next(filter(_is_count, self._windows()), None)
        return self._window or (_OLLAMA_SMALLEST_WINDOW if self.is_ollama() else None)

    def is_small(self) -> bool:
        """By the server's count of parameters, or else by a name such as "llama3.2:3b"."""
        count = _at(self._listed, "meta", "n_params")
        if not _is_count(count):
            count = next(filter(None, map(_parameters, self._size_labels())), None)
        if count:
            return bool(count < _SMALL_PARAMETERS)
        return bool(_SMALL_FAMILIES.search(self._name.lower()))

    def _template(self) -> str:
        return str(_at(self._page("/props"), "chat_template") or "")

    def _windows(self) -> Iterator[Any]:
        yield self._listed.get("max_model_len")  # vLLM
        yield _at(self._page("/props"), "default_generation_settings", "n_ctx")  # llama-server
        if self.is_ollama():
            yield self._ours(self._get("/api/ps")).get("context_length")
        elif entries(self._page("/api/v1/models"), "models") is not None:  # LM Studio
            for loaded in (
                entries(self._ours(self._get("/api/v1/models")), "loaded_instances") or ()
            ):
                yield _at(loaded, "config", "context_length")
        yield self._listed.get("context_length")  # routers

    def _size_labels(self) -> Iterator[Any]:
        yield _at(self._ours(self._page("/api/tags")), "details", "parameter_size")  # Ollama
        yield self._ours(self._page("/api/v1/models")).get("params_string")  # LM Studio
        yield self._name

    def _ours(self, page: Any) -> Json:
        for entry in entries(page, "models") or ():
            names = [entry.get(key) for key in ("name", "model", "key")]
            names += [loaded.get("id") for loaded in entries(entry, "loaded_instances") or ()]
            if self._name in names or f"{self._name}:latest" in names:
                return entry
        return {}

    def _page(self, path: str) -> Any:
        if path not in self._pages:
            self._pages[path] = self._get(path)
        return self._pages[path]


def _at(page: Any, *keys: str) -> Any:
    for key in keys:
        page = page.get(key) if isinstance(page, dict) else None
    return page


def _is_count(value: object) -> bool:
    return isinstance(value, int) and value > 0


def _parameters(label: object) -> float:
    """The largest size in it: "26B-A4B" has 26 billion, of which 4 work on each token."""
    sizes = _SIZE.findall(str(label).lower())
    counts = (int(n or 1) * float(size) * (1e9 if unit == "b" else 1e6) for n, size, unit in sizes)
    return max(counts, default=0)
