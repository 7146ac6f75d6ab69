"""A client for any OpenAI-compatible server: vLLM, llama.cpp, Ollama, LM Studio."""

import os
import re
import time
from collections.abc import Collection
from functools import cached_property
from typing import Any

import httpx

from grep_agent.errors import DeadlineError, ModelError, PromptTooLongError
from grep_agent.fetch.network import http_client
from grep_agent.model import retries, wire
from grep_agent.model.concessions import TOOLS_AS_TEXT, Concession, conceded, next_concession
from grep_agent.model.protocol import Json, Reply, Request
from grep_agent.model.served import Served, entries
from grep_agent.model.transport import exchange, left_s, pause, within

API_KEY_VARIABLE = "GREP_AGENT_API_KEY"
RETRY_DELAYS_S = (0.3, 1.0, 3.0)
_LONGEST_WAIT_S = 120
_REPLY_TIMEOUT_S = 1800
_LISTING_TIMEOUT_S = 10
_PAGE_TIMEOUT_S = 5
_MUTE_AFTER_REPLIES = 10  # times as long as its slowest
_MUTE_AFTER_S = 2
_TOO_LONG = re.compile(r"exceed_context_size|context[ _](length|size|window)", re.IGNORECASE)


class Client:
    """One server and one of its models. It contacts no other address, and is safe in threads."""

    def __init__(self, url: str, model: str | None = None, api_key: str | None = None) -> None:
        self.url = _root(url)
        self._api = "/v1"
        self._model = model
        self._http = http_client(self.url, _REPLY_TIMEOUT_S)
        if key := (api_key or os.environ.get(API_KEY_VARIABLE, "")).strip():
            if not (key.isascii() and key.isprintable()):
                raise ModelError(
                    f"{API_KEY_VARIABLE} has a character that no key has; paste it anew."
                )
            self._http.headers["Authorization"] = f"Bearer {key}"
        self._concessions: set[Concession] = set()
        self._patience_s = 0.0  # a silence longer than this is the server's fault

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
        return self._served.window()

    def is_small(self) -> bool:
        return self._served.is_small()

    def complete(self, request: Request) -> Reply:
        """Raises ModelError, PromptTooLongError, DeadlineError or CancelledError."""
        with within(request.deadline, request.cancel):
            response = self._negotiate(request)
        try:
            return wire.read_completion(response.json(), request)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError(
                f"{self.url} sent no chat completion ({wire.error_message(response.text)}); "
                "check that --url names an OpenAI-compatible server."
            ) from None

    def lacks_template(self) -> bool:
        """Whether Ollama would hand the model raw text, as it does after importing a bare GGUF."""
        shown = self.post("/api/show", {"model": self.name()}) if self._served.is_ollama() else None
        if not isinstance(shown, dict) or "RENDERER" in shown.get("modelfile", ""):
            return False
        return bool(shown.get("template") == "{{ .Prompt }}")

    def post(self, path: str, body: Json) -> Any:
        """A call outside the OpenAI API. None if it fails."""
        return self._try(path, body, _REPLY_TIMEOUT_S)

    def rendered(self, request: Request) -> Any:
        """The prompt as llama-server's template writes it."""
        return self.post("/apply-template", self._body(request))

    def _negotiate(self, request: Request) -> httpx.Response:
        """Give up one thing at each refusal, and remember them only if that ends in a reply."""
        tried: set[Concession] = set()
        while True:
            body = self._body(request, tried)
            response = self._send(f"{self._api}/chat/completions", body, _REPLY_TIMEOUT_S)
            if response.is_success:
                self._concessions = self._concessions | tried
                usual_s = response.elapsed.total_seconds() * _MUTE_AFTER_REPLIES
                self._patience_s = max(self._patience_s, usual_s, _MUTE_AFTER_S)
                return response
            status, cause = response.status_code, wire.error_message(response.text)
            if status == 413 or _TOO_LONG.search(response.text):
                raise PromptTooLongError(
                    f"The prompt is too long ({cause}); raise the server's window."
                )
            if not (concession := next_concession(body, status, response.text)):
                raise ModelError(
                    f"{self.url} answered {status} ({cause}); {self._remedy(response)}."
                )
            tried.add(concession)

    def _body(self, request: Request, tried: Collection[Concession] = ()) -> Json:
        concessions = {*self._concessions, *tried}
        messages = list(request.messages)
        if self._served.hides_calls():
            messages = wire.with_calls_as_text(messages)
        if self._served.hides_tools():
            concessions.add(TOOLS_AS_TEXT)
        if request.tools and self._served.hides_calls() and TOOLS_AS_TEXT not in concessions:
            # Granite's template says how to call a tool only when there is no system message.
            messages = wire.with_instruction(messages, wire.HOW_TO_CALL)
        body: Json = {
            "model": self.name(),
            "messages": messages,
            "temperature": request.manner.temperature,
            "max_tokens": request.manner.max_tokens or 256,
        }
        if request.tools:
            body["tools"] = request.tools
        if request.seed is not None:
            body["seed"] = request.seed
        if request.manner.odds:
            body |= {"logprobs": True, "top_logprobs": 10}
        if not request.manner.thinking:  # no one switch works on every server
            body |= {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
        return conceded(body, concessions)

    def _remedy(self, response: httpx.Response) -> str:
        if wait_s := retries.retry_after_s(response):
            return f"the server asks to be left for {wait_s:.0f} s, so try again then"
        if response.status_code in (401, 403):
            return f"put a valid key in {API_KEY_VARIABLE}"
        if response.status_code == 404:
            choices = ", ".join(self.served()[:20])
            return f"give --model one of {choices}" if choices else "check --url and --model"
        return "look at the server's log, and try again or run grep-agent doctor"

    def _send(self, path: str, body: Json | None, timeout_s: float) -> httpx.Response:
        """With retries, as far as the deadline allows. The last refusal is returned."""
        attempt = 0
        while True:
            try:
                response = self._exchange(path, body, timeout_s)
                delay_s = retries.delay_s(response, attempt, RETRY_DELAYS_S)
                if delay_s is None or delay_s >= min(left_s(), _LONGEST_WAIT_S):
                    return response
            except httpx.HTTPError as error:
                is_hopeless = isinstance(error, httpx.TimeoutException)
                delay_s = None if is_hopeless else retries.backoff_s(RETRY_DELAYS_S, attempt)
                if delay_s is None or delay_s >= left_s():
                    raise ModelError(
                        f"The model server at {self.url} does not answer "
                        f"({error or type(error).__name__}); start it, or correct --url."
                    ) from None
            pause(delay_s)
            attempt += 1

    def _exchange(self, path: str, body: Json | None, timeout_s: float) -> httpx.Response:
        """Running out of time is an error if the server has been mute, not merely slow."""
        left_s()
        started = time.monotonic()
        try:
            return exchange(self._http, self.url + path, body, timeout_s)
        except DeadlineError:
            if (waited_s := time.monotonic() - started) <= self._patience_s:
                raise
            raise ModelError(
                f"The model server at {self.url} sent no reply in {waited_s:.0f} s, and the time "
                "ran out; raise --max-seconds, or check it with grep-agent doctor."
            ) from None

    def _try(self, path: str, body: Json | None = None, timeout_s: float = _PAGE_TIMEOUT_S) -> Any:
        try:
            return _json(self._exchange(path, body, timeout_s))
        except httpx.HTTPError:
            return None

    @cached_property
    def _listing(self) -> list[Json] | None:
        """Asked first, and with retries, so that a dead server is reported here."""
        listing = entries(_json(self._send("/v1/models", None, _LISTING_TIMEOUT_S)), "data")
        if listing is None and (listing := entries(self._try("/models"), "data")) is not None:
            self._api = ""  # the address was already the API's own, under another name than /v1
        return listing

    @cached_property
    def _served(self) -> Served:
        return Served(self.name(), self._listing or (), self._try)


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
    return re.sub(r"(/v1)?(/chat/completions)?/*$", "", address)


def _json(response: httpx.Response) -> Any:
    try:
        return response.json() if response.is_success else None
    except ValueError:
        return None
