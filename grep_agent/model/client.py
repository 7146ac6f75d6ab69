"""A client for any OpenAI-compatible server: vLLM, llama.cpp, Ollama, LM Studio."""

import os
import random
import re
import time
from functools import cached_property
from typing import Any

import httpx

from grep_agent.errors import DeadlineError, ModelError, PromptTooLongError
from grep_agent.fetch.network import http_client
from grep_agent.model import wire
from grep_agent.model.protocol import Json, Reply, Request

API_KEY_VARIABLE = "GREP_AGENT_API_KEY"
RETRY_DELAYS_S = (0.3, 1.0, 3.0)
_LOADING_DELAYS_S = (*RETRY_DELAYS_S, *(5.0,) * 24)
_REPLY_TIMEOUT_S = 1800
_OLLAMA_SMALLEST_WINDOW = 4096
_SMALL_PARAMETERS = 3.9e9
_TOO_LONG = re.compile(r"exceed_context_size|context (length|size|window)", re.IGNORECASE)
_OPTIONAL_FIELDS = ("reasoning_effort", "chat_template_kwargs", "logprobs", "top_logprobs", "seed")


class Client:
    """One server and one of its models. It contacts no other address, and is safe in threads."""

    def __init__(self, url: str, model: str | None = None, api_key: str | None = None) -> None:
        self.url = _root(url)
        self._model = model
        self._http = http_client(self.url, _REPLY_TIMEOUT_S)
        if key := (api_key or os.environ.get(API_KEY_VARIABLE, "")).strip():
            self._http.headers["Authorization"] = f"Bearer {key}"
        self._window: int | None = None
        self._refused: set[str] = set()

    def close(self) -> None:
        self._http.close()

    def name(self) -> str:
        """The model that was named, or else the server's first."""
        if not self._model:
            names = [name for name in self.served() if "embed" not in name.lower()]
            if not names and self._listing is not None:
                raise ModelError(f"{self.url} lists no model; load one, or name it with --model.")
            self._model = names[0] if names else "default"
        return self._model

    def served(self) -> list[str]:
        return [str(entry.get("id")) for entry in self._listing or ()]

    def window(self) -> int | None:
        """Each server tells its real window in another place."""
        self._window = self._window or self._fixed_window or self._loaded_window()
        return self._window or (_OLLAMA_SMALLEST_WINDOW if self._is_ollama else None)

    def is_small(self) -> bool:
        """From llama-server's count of parameters, or else from a name such as "llama3.2:3b"."""
        name = self.name()
        metadata = (e.get("meta") or {} for e in self._listing or () if e.get("id") == name)
        counts = [meta["n_params"] for meta in metadata if "n_params" in meta] or [
            float(size) * (1e9 if unit == "b" else 1e6)
            for size, unit in re.findall(
                r"(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z])", name.lower()
            )
        ]
        return max(counts) < _SMALL_PARAMETERS if counts else "smollm" in name.lower()

    def complete(self, request: Request) -> Reply:
        """Raises ModelError, PromptTooLongError or DeadlineError."""
        response = self._send("POST", "/v1/chat/completions", self._body(request), request.deadline)
        if response.is_success:
            try:
                return wire.read_completion(response.json(), request)
            except (ValueError, LookupError, TypeError, AttributeError):
                raise ModelError(
                    f"{self.url} sent no chat completion ({wire.error_message(response.text)}); "
                    "check that --url names an OpenAI-compatible server."
                ) from None
        cause = wire.error_message(response.text)
        if _TOO_LONG.search(response.text):
            raise PromptTooLongError(
                f"The prompt is too long ({cause}); raise the server's window."
            )
        if response.status_code in (400, 422) and self._stop_sending(response.text):
            return self.complete(request)
        raise ModelError(
            f"{self.url} answered {response.status_code} ({cause}); {self._remedy(response)}."
        )

    def lacks_template(self) -> bool:
        """Whether Ollama would hand the model raw text, as it does after importing a bare GGUF."""
        shown = self.post("/api/show", {"model": self.name()}) if self._is_ollama else None
        if not isinstance(shown, dict) or "RENDERER" in shown.get("modelfile", ""):
            return False
        return bool(shown.get("template") == "{{ .Prompt }}")

    def post(self, path: str, body: Json) -> Any:
        """A call outside the OpenAI API. None if it fails."""
        return self._try("POST", path, body, _REPLY_TIMEOUT_S)

    def rendered(self, request: Request) -> Any:
        """The prompt as llama-server's template writes it."""
        return self.post("/apply-template", self._body(request))

    def _body(self, request: Request) -> Json:
        messages, tools = request.messages, request.tools
        template = self._properties.get("chat_template")
        if (template and "tool_calls" not in template) or "smollm3" in self.name().lower():
            messages = wire.with_calls_as_text(messages)
        if tools and ("tools" in self._refused or (template and "tools" not in template)):
            messages, tools = wire.with_tools_as_text(wire.with_calls_as_text(messages), tools), ()
        body: Json = {
            "model": self.name(),
            "messages": messages,
            "temperature": request.manner.temperature,
            "max_tokens": request.manner.max_tokens or 256,
        }
        if tools:
            body["tools"] = tools
        if request.seed is not None:
            body["seed"] = request.seed
        if request.manner.odds:
            body |= {"logprobs": True, "top_logprobs": 10}
        if not request.manner.thinking:  # no one switch works on every server
            body |= {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
        return {field: value for field, value in body.items() if field not in self._refused}

    def _stop_sending(self, complaint: str) -> bool:
        """Whether the server named something new that we can do without."""
        named = {field for field in _OPTIONAL_FIELDS if field in complaint}
        if "logprobs" in named:
            named.add("top_logprobs")
        if re.search(r"not support tools|enable-auto-tool-choice|--jinja", complaint):
            named.add("tools")
        is_new = bool(named - self._refused)
        self._refused |= named
        return is_new

    def _remedy(self, response: httpx.Response) -> str:
        if response.status_code in (401, 403):
            return f"put a valid key in {API_KEY_VARIABLE}"
        if response.status_code == 404:
            choices = ", ".join(self.served())
            return f"give --model one of {choices}" if choices else "check --url and --model"
        return "look at the server's log, and try again or run grep-agent doctor"

    def _send(
        self, method: str, path: str, body: Json | None = None, deadline: float | None = None
    ) -> httpx.Response:
        attempt = 0
        while True:
            left_s = _REPLY_TIMEOUT_S if deadline is None else deadline - time.monotonic()
            if left_s <= 0:
                raise DeadlineError
            try:
                timeout = httpx.Timeout(left_s, connect=5)
                response = self._http.request(method, self.url + path, json=body, timeout=timeout)
                delays = _retry_delays(response)
                if attempt >= len(delays):
                    return response
            except httpx.HTTPError as error:
                is_slow = isinstance(error, httpx.ReadTimeout)
                if is_slow and deadline is not None:
                    raise DeadlineError from None
                delays = () if is_slow else RETRY_DELAYS_S
                if attempt >= len(delays):
                    raise self._unreachable(error) from None
            time.sleep(delays[attempt] * random.uniform(0.5, 1))
            attempt += 1

    def _unreachable(self, error: Exception) -> ModelError:
        return ModelError(
            f"The model server at {self.url} does not answer ({error or type(error).__name__}); "
            "start it, or correct --url."
        )

    def _try(self, method: str, path: str, body: Json | None = None, timeout_s: float = 5) -> Any:
        try:
            response = self._http.request(method, self.url + path, json=body, timeout=timeout_s)
            return response.json() if response.is_success else None
        except (httpx.HTTPError, ValueError):
            return None

    def _entries(self, path: str, key: str) -> list[Json] | None:
        body = self._try("GET", path)
        entries = body.get(key) if isinstance(body, dict) else None
        return [e for e in entries if isinstance(e, dict)] if isinstance(entries, list) else None

    @cached_property
    def _listing(self) -> list[Json] | None:
        """Asked first, and with retries, so that a dead server is reported here."""
        try:
            self._send("GET", "/v1/models", deadline=time.monotonic() + 150)
        except DeadlineError:
            raise self._unreachable(TimeoutError("timed out")) from None
        return self._entries("/v1/models", "data")

    @cached_property
    def _properties(self) -> Json:
        properties = self._try("GET", "/props")
        return properties if isinstance(properties, dict) else {}

    @cached_property
    def _is_ollama(self) -> bool:
        return self._entries("/api/ps", "models") is not None

    @cached_property
    def _fixed_window(self) -> int | None:
        vllm = (e.get("max_model_len") for e in self._listing or () if e.get("id") == self.name())
        settings = self._properties.get("default_generation_settings") or {}
        return next(vllm, None) or settings.get("n_ctx")

    def _loaded_window(self) -> int | None:
        names = (self.name(), f"{self.name()}:latest")
        if self._is_ollama:
            loaded = self._entries("/api/ps", "models") or ()
            ours = (e for e in loaded if e.get("name") in names or e.get("model") in names)
            return next((entry.get("context_length") for entry in ours), None)
        for entry in self._entries("/api/v1/models", "models") or ():
            for instance in entry.get("loaded_instances") or ():
                if self.name() in (entry.get("key"), instance.get("id")):
                    return (instance.get("config") or {}).get("context_length") or None
        return None


def _root(url: str) -> str:
    address = url.strip() if "://" in url else f"http://{url.strip()}"
    try:
        parsed = httpx.URL(address)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise ModelError(
            f'"{url}" is not a server\'s address; write it like http://localhost:8000.'
        )
    return re.sub(r"(/v1(/chat/completions)?)?/*$", "", address)


def _retry_delays(response: httpx.Response) -> tuple[float, ...]:
    if response.status_code == 503 and "loading model" in response.text.lower():
        return _LOADING_DELAYS_S
    if response.status_code in (429, 502, 503, 504):
        return RETRY_DELAYS_S
    # A 500 can be one unlucky sample, but a history that the server cannot parse stays so.
    if response.status_code == 500 and "parse tool call arguments" not in response.text:
        return RETRY_DELAYS_S[:1]
    return ()
